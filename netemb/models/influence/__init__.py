"""The social-influence model. Equation numbers are those of Feng, Yang, Sun and Wang."""
