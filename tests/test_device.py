"""device="cuda". Without a GPU, torch's meta device stands in: it shows where tensors are, not what they hold."""

from importlib import import_module

import numpy as np
import pytest
import torch
from command import netemb_command
from odd import quick
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from netemb import MODELS, InputError, Network, TrainingError
from netemb.evaluation import scores
from netemb.evaluation.splits import Split
from netemb.models.base import Model
from netemb.runs.store import Store

TORCH_MODELS = ["netvae-plus", "netvae", "ovae", "sdne", "sne", "vgae", "arvga", "gcn", "ngcn"]
every_torch_model = pytest.mark.parametrize("key", TORCH_MODELS)


@pytest.fixture
def no_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


@every_torch_model
def test_without_a_gpu_it_is_refused(key, karate, no_gpu):
    with pytest.raises(InputError, match="'cuda' needs a GPU"):
        MODELS[key](device="cuda").fit(karate)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train karate --device cuda", "needs a GPU"),
        ("train karate --set device=cuda", "needs a GPU"),
        ("train karate --device gpu", "cpu, cuda"),
        ("train karate --model svd --device cuda", "SVD runs on the CPU only"),
        ("benchmark --networks karate --models netvae --device cuda", "needs a GPU"),
    ],
)
def test_the_command_names_the_cause(arguments, message, no_gpu, capsys):
    assert message in netemb_command(*arguments.split()) + capsys.readouterr().err
    assert Store().records() == []


def test_a_full_gpu_ends_with_a_message(karate):
    def full(_):
        raise torch.OutOfMemoryError

    with pytest.raises(TrainingError, match="GPU ran out of memory"):
        quick("netvae").fit(karate, listener=full)


class StrictDevices(TorchDispatchMode):
    """Fails, as a GPU would, on any operation that mixes devices. What comes back from meta is all ones."""

    def __init__(self):
        super().__init__()
        self.stepped_on = set()

    def __torch_dispatch__(self, operation, _, args=(), kwargs=None):
        kwargs, aten = kwargs or {}, torch.ops.aten
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
        devices = {tensor.device.type for tensor in tensors if tensor.dim()}
        assert len(devices) < 2, f"{operation} mixes devices"
        if operation.overloadpacket is aten._fused_adam_:
            self.stepped_on |= {tensor.device.type for tensor in tensors}
            return None
        if tensors and tensors[0].is_meta:
            if operation is aten._local_scalar_dense.default:
                return 1
            if kwargs.get("device") == torch.device("cpu"):
                return torch.ones(tensors[0].shape, dtype=tensors[0].dtype)
            if operation.overloadpacket in (aten.mm, aten.addmm, aten._sparse_addmm):
                args = tree_map_only(torch.Tensor, lambda tensor: torch.empty(tensor.shape, device="meta"), args)
                operation = aten.mm if operation.overloadpacket is aten.mm else aten.addmm
        return operation(*args, **kwargs)


@every_torch_model
def test_every_tensor_follows_the_device(key, small, random, monkeypatch):
    monkeypatch.setattr(Model, "settings", lambda _: {})
    # The meta device gives back zeros, which would be a collapse.
    monkeypatch.setattr(Model, "can_diverge", lambda _: False)
    monkeypatch.setattr(import_module("torch.optim.adam"), "_device_dtype_check_for_fused", lambda *_: None)
    words_and_reals = np.hstack([small.attributes.toarray(), random.normal(size=(240, 2))])
    more = {"covariance": "full"} if key == "netvae" else {}
    with StrictDevices() as watch:
        quick(key, device="meta", **more).fit(Network(small.adjacency, words_and_reals, small.labels))
    assert watch.stepped_on == {"meta"}


@pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no GPU")
@every_torch_model
def test_a_gpu_learns_the_classes(key, small):
    visible = Split(known=0.3).apply(small, 0).visible
    embedding = MODELS[key](device="cuda").fit(visible).embedding_
    assert scores.classified("linear_accuracy", embedding, small.labels)[0].value > 0.7
