"""The network, labels and errors, the archive format, and what this computer can give."""
