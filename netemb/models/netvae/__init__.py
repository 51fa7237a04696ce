"""NetVAE, OVAE and NetVAE+. Equation numbers are those of Jin et al. (IJCAI 2019)."""
