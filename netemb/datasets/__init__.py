"""The networks that have a name: public, synthetic and kept. And `load`, which takes a name or a file."""
