"""The fast path against the corrected equations, written out densely."""

import copy

import numpy as np
import pytest
import torch
from scipy import sparse
from torch.distributions import MultivariateNormal, Normal, kl_divergence
from torch.nn.functional import binary_cross_entropy_with_logits

from netemb import OVAE, NetVAE, Network
from netemb.features.link_scale import LinkScale
from netemb.features.scaling import Scaler
from netemb.models.netvae.encoder import FIRST_LOG_VARIANCE
from netemb.models.netvae.layers import Dense, SparseInput, gaussian
from netemb.models.netvae.mixture import VARIANCE_FLOOR
from netemb.models.netvae.optimiser import RowWiseAdam

COUNT, DIMENSION = 24, 5
EVERYONE = np.arange(COUNT)


@pytest.fixture(params=["plain", "weighted"])
def network(request, random):
    weights = random.lognormal(size=(COUNT, COUNT)) if request.param == "weighted" else 1
    adjacency = np.triu(random.random((COUNT, COUNT)) < 0.2, 1) * weights
    adjacency[3], adjacency[:, 3] = False, False
    columns = [random.random((COUNT, 6)) < 0.3, random.poisson(0.4, (COUNT, 3)), random.normal(size=(COUNT, 2))]
    return Network(adjacency, np.hstack(columns))


def built(model, network, random):
    data = model.training_data(network, Scaler.fit(network), LinkScale.fit(network))
    module = model.set_params(dimension=DIMENSION, hidden=7, dropout=0.0).build(data, random).double()
    for weight in module.parameters():
        weight.data += 0.3 * gaussian(random, *weight.shape)
    return module, data.batch(EVERYONE)


def terms(module, batch):
    latent, prior = module.encode(batch, np.random.default_rng(1))
    module.decoder.remember(batch, latent)
    return module(batch, latent, prior)


def strengths(network):
    return LinkScale.fit(network).transform(network)


def dense(matrix):
    return torch.from_numpy(matrix.toarray()).double()


def dense_latent(module, batch):
    first, _, last = module.encoder.layers
    output = torch.relu(dense(batch.rows) @ first.weight + first.bias) @ last.weight.T + last.bias
    posterior = Normal(output[:, :DIMENSION], torch.exp(output[:, DIMENSION:] + FIRST_LOG_VARIANCE).sqrt())
    latent = posterior.mean + posterior.stddev * gaussian(np.random.default_rng(1), COUNT, DIMENSION)
    return latent, kl_divergence(posterior, Normal(0, 1)).sum()


def dense_rows_loss(output, latent, words, reals):
    words_loss = binary_cross_entropy_with_logits(output.logits(latent), dense(words).clamp(max=1), reduction="sum")
    return words_loss + ((output.means(latent) - dense(reals)) ** 2).sum() / 2


def dense_structure_loss(network, membership, block_rates):
    links = dense(strengths(network))
    degrees = links.sum(dim=1)
    chances = 1 - torch.exp(-torch.outer(degrees, degrees) * (membership @ block_rates @ membership.T))
    pairs = [(i, j) for i in range(COUNT) for j in range(i + 1, COUNT)]
    return -sum(
        (links[i, j] * chances[i, j].log() if links[i, j] else 0) + (1 - links[i, j]) * (1 - chances[i, j]).log()
        for i, j in pairs
    )


def dense_energy(latent, membership, covariance):
    likelihood = 0
    for weights in membership.T:
        centre = weights @ latent / weights.sum()
        spread = sum(
            weight * torch.outer(row - centre, row - centre) for weight, row in zip(weights, latent, strict=True)
        )
        spread = (spread if covariance == "full" else spread.diag().diag()) / weights.sum()
        component = MultivariateNormal(centre, spread + VARIANCE_FLOOR * torch.eye(DIMENSION))
        likelihood = likelihood + weights.mean() * component.log_prob(latent).exp()
    return -likelihood.log().mean()


def assert_same_value_and_gradient(fast, slow, weights):
    torch.testing.assert_close(fast, slow, rtol=1e-6, atol=1e-6)
    gradients = [torch.autograd.grad(loss, weights, retain_graph=True, materialize_grads=True) for loss in (fast, slow)]
    assert any(gradient.abs().sum() > 0 for gradient in gradients[1])
    for ours, theirs in zip(*gradients, strict=True):
        torch.testing.assert_close(ours.to_dense(), theirs, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("covariance", ["diagonal", "full"])
def test_every_netvae_term(network, random, covariance):
    module, batch = built(NetVAE(covariance=covariance), network, random)
    decoder, features = module.decoder, batch.attributes
    latent, prior = dense_latent(module, batch)
    membership = torch.softmax(latent @ decoder.to_modules.weight.T + decoder.to_modules.bias, dim=1)
    slow = {
        "prior": prior,
        "structure": dense_structure_loss(network, membership, decoder.blocks.block_rates()),
        "attributes": dense_rows_loss(decoder.attributes.outputs["attributes"], latent, features.words, features.reals),
        "energy": dense_energy(latent, membership, covariance),
    }
    fast = terms(module, batch)
    assert fast.keys() == slow.keys()
    for name in slow:
        assert_same_value_and_gradient(fast[name] * COUNT, slow[name], list(module.parameters()))


def test_batches_over_a_fresh_table_add_up_to_the_whole_structure_loss(network, random):
    blocks = built(NetVAE(), network, random)[0].decoder.blocks
    logits = gaussian(random, COUNT, DIMENSION).double().requires_grad_()
    membership = torch.softmax(logits, dim=1)
    blocks.remember(EVERYONE, membership)
    fast = sum(
        blocks(batch, strengths(network)[batch], membership[batch])
        for batch in np.array_split(random.permutation(COUNT), 5)
    )
    slow = dense_structure_loss(network, membership, blocks.block_rates())
    assert_same_value_and_gradient(fast, slow, [logits, blocks.log_affinity])


@pytest.mark.parametrize("block", [5, 1000])
def test_ovae_reconstructs_the_whole_row(block, network, random, monkeypatch):
    monkeypatch.setattr("netemb.models.netvae.rows.BLOCK", block)
    module, batch = built(OVAE(), network, random)
    features = batch.attributes
    latent, prior = dense_latent(module, batch)
    outputs = module.decoder.outputs
    links = binary_cross_entropy_with_logits(
        outputs["structure"].logits(latent), dense(strengths(network)), reduction="sum"
    )
    slow = prior + links + dense_rows_loss(outputs["attributes"], latent, features.words, features.reals)
    fast = sum(terms(module, batch).values()) * COUNT
    assert_same_value_and_gradient(fast, slow, list(module.parameters()))


@pytest.mark.parametrize("width", [8, 5000])
def test_the_sparse_layers_gradient_is_the_dense_one_however_wide(width, random):
    rows = sparse.random_array((6, width), density=3 / width, format="csr", rng=random, dtype=np.float32)
    layer = SparseInput(width, 4, random).double()
    slow = (dense(rows) @ layer.weight + layer.bias).sin().sum()
    assert_same_value_and_gradient(layer(rows).sin().sum(), slow, list(layer.parameters()))


def test_the_optimiser_is_torchs_adam_and_a_written_out_rmsprop_on_the_touched_rows(random):
    ours = torch.nn.Sequential(SparseInput(40, 4, random), torch.nn.Tanh(), Dense(4, 2, random))
    theirs, rate = copy.deepcopy(ours), 0.05
    wide, *others = theirs.parameters()
    optimiser, adam = RowWiseAdam(ours, rate), torch.optim.Adam(others, rate, betas=(0.9, 0.99))
    first, squares = wide.detach().clone(), {}
    for _ in range(12):
        rows = sparse.random_array((3, 40), density=0.05, format="csr", rng=random, dtype=np.float32)
        ours.zero_grad()
        (ours(rows) - 1).square().sum().backward()
        optimiser.step([{weight: weight.grad for weight in ours.parameters()}])

        theirs.zero_grad()
        (theirs[1:](dense(rows).float() @ wide + theirs[0].bias) - 1).square().sum().backward()
        adam.step()
        for row in set(rows.indices):
            squares.setdefault(row, []).append(wide.grad[row].square().mean().item())
            mean_square = np.average(squares[row], weights=0.99 ** np.arange(len(squares[row]))[::-1])
            wide.data[row] -= 2 * rate * wide.grad[row] / (mean_square**0.5 + 1e-8)
    for found, expected in zip(ours.parameters(), theirs.parameters(), strict=True):
        torch.testing.assert_close(found, expected, rtol=1e-4, atol=1e-5)
    assert (wide != first).any(dim=1).sum() == len(squares) < 40
