"""What the readers' tests share."""

import netemb


def written(folder, name, text):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


def read(folder, name, text, nodes=None, **options):
    """The network and its report."""
    paths = written(folder, name, text), nodes and written(folder, "nodes.csv", nodes)
    return netemb.load(*paths, **options), netemb.inspect(*paths, **options)


def arrows(network):
    """Each link as read, such as a>b, or a-b:2.5 where it has no direction and has a weight."""
    mark = ">" if network.directed else "-"
    edges = network.edges[["source", "target", "weight"]].itertuples(index=False)
    return " ".join(f"{a}{mark}{b}" + f":{weight:g}" * (weight != 1) for a, b, weight in edges)


def classes(network):
    return {network.names[node]: network.classes[network.labels[node]] for node in network.known}


def warned(report):
    return " ".join(report.warnings())
