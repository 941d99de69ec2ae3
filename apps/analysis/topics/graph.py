"""Groups of alike titles: the communities in a graph of nearest neighbours."""

import numpy as np
from scipy import sparse

NEIGHBOURS = 15
RESOLUTION = 3.0  # Higher gives more and smaller communities.
FINEST_FROM = 2_000  # titles. Fewer have fewer subjects, which that resolution would cut into pieces.
ROWS = 256  # Compared with all the others at once.
SWEEPS = 10


def neighbours(meaning: np.ndarray, wording: sparse.csr_array) -> sparse.csr_array:
    """Each row's links to its nearest, both ways. Two rows are as alike as their two products add up to."""
    size = len(meaning)
    count = min(NEIGHBOURS, size - 1)
    nearest, weights = np.empty((size, count), np.int32), np.empty((size, count))
    by_word = wording.T.tocsr()
    for start in range(0, size, ROWS):
        rows = slice(start, start + ROWS)
        alike = meaning[rows] @ meaning.T + (wording[rows] @ by_word).toarray()
        np.fill_diagonal(alike[:, start:], -np.inf)
        nearest[rows] = np.argpartition(alike, -count)[:, -count:]
        weights[rows] = np.take_along_axis(alike, nearest[rows], axis=1).clip(0) ** 2
    links = sparse.csr_array((weights.ravel(), nearest.ravel(), np.arange(size + 1) * count), (size, size))
    return (links + links.T).sorted_indices()


def communities(links: sparse.csr_array) -> np.ndarray:
    """Each node's community, by the Louvain method. Nodes are visited in order, never by chance."""
    labels = np.arange(links.shape[0])
    resolution = max(1, RESOLUTION * min(1, len(labels) / FINEST_FROM) ** 0.5)
    while links.nnz:
        kept, groups = np.unique(_move(links, resolution), return_inverse=True)
        if len(kept) == len(groups):
            break
        labels, members = groups[labels], membership(groups)
        links = (members @ links @ members.T).tocsr()
    return labels


def membership(labels: np.ndarray) -> sparse.csr_array:
    """A row for each label, with ones at its members. -1 is no label."""
    (members,) = np.nonzero(labels >= 0)
    shape = labels.max() + 1, len(labels)
    return sparse.csr_array((np.ones(len(members), np.float32), (labels[members], members)), shape)


def _move(links: sparse.csr_array, resolution: float) -> list[int]:
    """Move each node to the neighbouring community that adds most to modularity, until none moves."""
    ends, others, weights = links.indptr.tolist(), links.indices.tolist(), links.data.tolist()
    degrees = links.sum(axis=1).tolist()
    labels, totals, price = list(range(len(degrees))), degrees.copy(), resolution / sum(degrees)
    for _ in range(SWEEPS):
        before = labels.copy()
        for node, degree in enumerate(degrees):
            totals[labels[node]] -= degree
            ties = {labels[node]: 0.0}
            for link in range(ends[node], ends[node + 1]):
                if (other := others[link]) != node:
                    ties[labels[other]] = ties.get(labels[other], 0.0) + weights[link]
            cost = price * degree
            _gain, labels[node] = max((tie - cost * totals[label], label) for label, tie in ties.items())
            totals[labels[node]] += degree
        if labels == before:
            break
    return labels
