"""What can be told of a grid's cells on one network before any is run."""

from dataclasses import dataclass

from netemb.benchmark.grid import Grid, Variant
from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.evaluation.scores import label_refusal
from netemb.evaluation.splits import Split, link_split_refusal
from netemb.runs.result import Record


@dataclass(frozen=True)
class Survey:
    """By variant name: why it cannot run or be scored, if it cannot; and otherwise the bytes that it would need."""

    hash: str
    refusals: dict[str, str]
    memory: dict[str, int]
    unscorable: str | None

    @classmethod
    def of(cls, grid: Grid, network: Network) -> "Survey":
        reasons = {variant.name: _refusal(grid, variant, network) for variant in grid.variants}
        memory = {
            variant.name: grid.specs(network.hash, variant)[0].build().memory(network)
            for variant in grid.variants
            if not reasons[variant.name]
        }
        refusals = {name: reason for name, reason in reasons.items() if reason}
        return cls(network.hash, refusals, memory, label_refusal(network.labels))

    def why_unscored(self, record: Record, metric: str) -> str:
        """For a finished run that lacks this score."""
        if metric in ("ami", "module_ami") and self.unscorable:
            return self.unscorable
        if metric in ("ami", "modularity", "stability", "module_ami") and "predictions" in record.outputs:
            return "It learns from labels, so it has no communities of its own."
        if metric in ("module_ami", "stability"):
            return "It has no block model's modules." if metric == "module_ami" else "It made only one search."
        if metric in ("roc_auc", "average_precision") and "micro_f1" in record.scores:
            return "Only two classes have this score."
        if "embedding" in record.outputs:
            return "Too few labels were left to score."
        if metric in ("nmi", "cluster_accuracy") and "communities" in record.outputs:
            return "It is not told the true count. See its AMI, under communities."
        return "It gives no embedding."


def _refusal(grid: Grid, variant: Variant, network: Network) -> str | None:
    if grid.task == "nodes" and (reason := label_refusal(network.labels)):
        return reason + " Use the links task." * (not len(network.known))
    if grid.task == "links" and (reason := link_split_refusal(network)):
        return reason
    spec = grid.specs(network.hash, variant)[0]
    try:
        return spec.build().data_refusal(Split(spec.split.known).apply(network, 0).visible)
    except InputError as error:
        return str(error)
