"""The Gaussian mixture that ties NetVAE's modules to places in the embedding."""

import math

import torch
from torch import Tensor

VARIANCE_FLOOR = 1e-2
MIN_MASS = 1e-8


def mixture_energy(latent: Tensor, membership: Tensor, covariance: str) -> Tensor:
    """Eq. 14 to 16: fit the mixture to the rows given, (b, l) and (b, k), and return their mean energy."""
    mass = membership.sum(dim=0) + MIN_MASS
    shares = membership / mass
    centres = shares.T @ latent
    spread = _diagonal_spread if covariance == "diagonal" else _full_spread
    distances, log_determinants = spread(latent, shares, centres)
    log_densities = -(distances + log_determinants + latent.shape[1] * math.log(2 * math.pi)) / 2
    return -torch.logsumexp(log_densities + torch.log(mass / len(latent)), dim=1).mean()


def _diagonal_spread(latent: Tensor, shares: Tensor, centres: Tensor) -> tuple[Tensor, Tensor]:
    """Squared Mahalanobis distances (b, k) and log-determinants (k,), by matrix products alone."""
    squares = latent.square()
    variances = (shares.T @ squares - centres.square()).clamp_min(0) + VARIANCE_FLOOR
    precisions = variances.reciprocal()
    pulls = centres * precisions
    distances = squares @ precisions.T - 2 * latent @ pulls.T + (centres * pulls).sum(dim=1)
    return distances, variances.log().sum(dim=1)


def _full_spread(latent: Tensor, shares: Tensor, centres: Tensor) -> tuple[Tensor, Tensor]:
    """The same for the paper's full covariances. The ridge keeps them invertible on few nodes."""
    offsets = (latent - centres[:, None]).mT
    ridge = VARIANCE_FLOOR * torch.eye(latent.shape[1], dtype=latent.dtype, device=latent.device)
    # A factorisation that fails leaves NaN, which the training loop reports.
    roots, _ = torch.linalg.cholesky_ex((offsets * shares.T[:, None]) @ offsets.mT + ridge)
    whitened = torch.linalg.solve_triangular(roots, offsets, upper=False)
    return whitened.square().sum(dim=1).T, 2 * roots.diagonal(dim1=1, dim2=2).log().sum(dim=1)
