"""The torch side of NetVAE and OVAE. Equation numbers are those of Jin et al. (IJCAI 2019)."""
