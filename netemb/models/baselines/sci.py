"""SCI (Wang et al., 2016): one non-negative factor that explains the links and follows from the words."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from netemb.graph.products import product
from netemb.models.baselines.counted import CountedModel, Report
from netemb.models.parameters import parameter

FLOOR, TOLERANCE = 1e-12, 1e-6


@dataclass(eq=False, repr=False, kw_only=True)
class SCI(CountedModel):
    """Minimises |U - X C|^2 + alpha sum_k (sum_w C_wk)^2 + beta |A - U U'|^2, by multiplicative steps."""

    title: ClassVar[str] = "SCI"
    summary: ClassVar[str] = "Finds communities that explain the links, and that a few words each describe."

    alpha: float = parameter(50.0, "Higher gives each community fewer words.", 0, 10_000)
    beta: float = parameter(1.0, "Weight of the links.", 0.01, 10_000)
    steps: int = parameter(500, "The most steps in a search.", 1, 100_000)

    def _search(
        self, links: sparse.csr_array, words: sparse.csr_array, count: int, random: np.random.Generator, report: Report
    ) -> tuple[float, np.ndarray]:
        # This diagonal keeps the step's numerator from going negative.
        links = (links + max(1, 1 / self.beta) * sparse.eye_array(links.shape[0])).tocsr()
        nodes, topics = random.random((links.shape[0], count)), random.random((words.shape[1], count))
        topics /= max(words.nnz / words.shape[0], 1)
        by_word, last = words.T.tocsr(), np.inf
        for step in range(self.steps):
            report(step / self.steps)
            described, linked, gram = product(words, topics), product(links, nodes), nodes.T @ nodes
            misfit = links.data @ links.data - 2 * np.vdot(nodes, linked) + np.vdot(gram, gram)
            loss = np.sum((nodes - described) ** 2) + self.alpha * np.sum(topics.sum(axis=0) ** 2) + self.beta * misfit
            if abs(last - loss) <= TOLERANCE * loss:
                break
            last, pull = loss, (described + 2 * self.beta * linked - nodes).clip(0)
            nodes = (nodes * np.sqrt(np.sqrt(pull / (2 * self.beta * nodes @ gram).clip(FLOOR)))).clip(FLOOR)
            wanted, given = np.hsplit(product(by_word, np.hstack([nodes, described])), 2)
            topics = (topics * wanted / (given + self.alpha * topics.sum(axis=0)).clip(FLOOR)).clip(FLOOR)
        return -loss, nodes.argmax(axis=1)
