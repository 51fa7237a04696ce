"""NetVAE's fit against VGAE in the same run, its peak memory, and precision@k against bare matrix products."""

import time
import timeit
import tracemalloc

import numpy as np
from memory import peak_megabytes
from vgae_peer import vgae_seconds

import netemb
from netemb.graph.pairs import TILE, tiles

netemb.NetVAE.load_libraries()
for name in ("citeseer", "pubmed"):
    network, start = netemb.load(name), time.perf_counter()
    models = [netemb.NetVAE(random_state=seed).fit(network) for seed in range(3)]
    seconds, peer = (time.perf_counter() - start) / 3, vgae_seconds(network)
    print(f"{name}: fit {seconds:.2f} s, VGAE {peer:.1f} s, {peer / seconds:.1f} times faster", flush=True)

embedding, ks = models[0].embedding_, np.array([100, network.n_links])
ranking = min(timeit.repeat(lambda: netemb.precision_at_k(embedding, network, ks), number=1))
products = min(
    timeit.repeat(
        lambda: [
            (embedding[top : top + TILE] @ embedding[left : left + TILE].T).size for top, left in tiles(len(embedding))
        ],
        number=1,
    )
)
tracemalloc.start()
netemb.precision_at_k(embedding, network, ks)
extra = tracemalloc.get_traced_memory()[1] / 2**20
print(f"precision@k on pubmed: {ranking:.2f} s, {ranking / products:.2f} times the bare products, {extra:.0f} MB")
print(f"Peak memory of netemb train pubmed: {peak_megabytes('train', 'pubmed')} MB")
