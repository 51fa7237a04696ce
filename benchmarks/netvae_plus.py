"""NetVAE+ with each part taken away, and on networks without their attributes. Means of three seeds."""

from typing import Any

import numpy as np

import netemb
from netemb.evaluation.scores import clustering, clusters, cross_validated
from netemb.features.linear import linear_classifier, standard_rows

GROUPS = {name: [name] for name in ("cora", "citeseer", "wiki")} | {
    "webkb": ["cornell", "texas", "washington", "wisconsin"]
}
ABLATIONS: list[dict[str, Any]] = [
    {},
    {"vae_weight": 0, "steps": 1},
    {"own_weight": 0},
    {"sharpening": 0},
    {"trust_links": "always"},
    {"trust_links": "never"},
]


def nmi_and_accuracy(networks: list[netemb.Network], **settings: Any) -> str:
    figures = []
    for network in networks:
        assert network.labels is not None
        for seed in range(3):
            embedding = netemb.NetVAEPlus(random_state=seed, **settings).fit(network).embedding_
            predicted = cross_validated(linear_classifier(), standard_rows(embedding), network.labels)
            nmi = clustering(clusters(embedding, len(network.classes)), network.labels)["nmi"].value
            figures.append((nmi, np.mean(predicted == network.labels)))
    return "{:.1f} / {:.1f}".format(*100 * np.mean(figures, axis=0))


print("Cora without attributes:", nmi_and_accuracy([netemb.load("cora").replace(attributes=None)]))
print("NMI / linear accuracy:", *GROUPS)
for changes in ABLATIONS:
    row = [nmi_and_accuracy([*map(netemb.load, names)], **changes) for names in GROUPS.values()]
    print(changes, *row, sep=" | ", flush=True)
