"""Runs of format version 1, which were a bag of named arrays, in today's shape. Their files are never rewritten."""

from collections.abc import Collection
from typing import Any

from netemb.graph.views import Graph
from netemb.models.outputs.evidence import Evidence

_OUTPUT_ARRAYS = {
    "embedding": "embedding",
    "communities": "modules",
    "predictions": "proba",
    "evidence": "graph_names",
    "views": "view_weights",
    "notes": "link_trust",
}


def migrated_record(header: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    """Models had no revisions, so these runs count as revision 0."""
    outputs = [output for output, name in _OUTPUT_ARRAYS.items() if name in names]
    return header | {"spec": header["spec"] | {"revision": 0, "applied_from": None}, "outputs": outputs}


def migrated_run(content: dict[str, Any]) -> dict[str, Any]:
    arrays = content["arrays"]

    def part(**names: str) -> dict[str, Any] | None:
        """It is there if its first array is."""
        return {key: arrays.get(name) for key, name in names.items()} if next(iter(names.values())) in arrays else None

    outputs: dict[str, Any] = {
        "embedding": part(vectors="embedding", uncertainty="uncertainty"),
        "communities": part(members="modules", block_rates="block_rates"),
    }
    if predictions := part(proba="proba", seen="seen_labels"):
        reached = arrays["influence"].any(axis=1) if "influence" in arrays else None
        outputs["predictions"] = predictions | {"classes": arrays["classes"].tolist(), "reached": reached}
    if "graph_names" in arrays:
        outputs["evidence"] = _evidence(arrays)
    if "view_weights" in arrays:
        weights = dict(zip(arrays["view_names"].tolist(), arrays["view_weights"].tolist(), strict=True))
        outputs["views"] = {"weights": weights, "round_predictions": arrays["round_predictions"]}
    if "link_trust" in arrays:
        outputs["notes"] = [
            f"Judging without labels, the model trusted this network's links {arrays['link_trust']:.0%}."
        ]

    evaluation = {
        "clusters": arrays["clusters"],
        "classified": part(predicted="predicted", truth="scored_labels"),
        "hidden_labels": arrays.get("hidden_labels"),
    }
    if curves := part(ks="ks", precision="precision", degrees="degrees", true_degrees="true_degrees"):
        evaluation["reconstruction"] = curves | {"score": content["scores"]["reconstruction"]}
    if curves := part(ks="held_out_ks", precision="held_out_precision", common_neighbours="held_out_common"):
        evaluation["held_out"] = curves | {"chance": float(arrays["held_out_chance"])}
    losses = {name.removeprefix("loss_"): row for name, row in arrays.items() if name.startswith("loss_")}
    return {"record": migrated_record(content, arrays), "outputs": outputs, "evaluation": evaluation, "losses": losses}


def _evidence(arrays: dict[str, Any]) -> Evidence:
    graphs = [
        Graph(str(name), str(view), *(arrays[f"graph{at}_{part}"] for part in ("steps", "hops", "via")))
        for at, (name, view) in enumerate(zip(arrays["graph_names"], arrays["graph_views"], strict=True))
    ]
    walks = (arrays["graph_weights"], arrays["walk_lengths"], float(arrays["damping"]))
    fixed = (arrays["seen_labels"], arrays["class_proportions"], arrays["class_scales"])
    return Evidence(graphs, *walks, *fixed, arrays["influence"], arrays.get("source_totals"))
