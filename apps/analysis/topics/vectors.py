"""The encoder's vectors: as stored, as unit rows, and as the sketches that PostgreSQL can compare."""

from collections.abc import Iterable

import numpy as np

SKETCH_BITS = 384


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    vectors = np.asarray(vectors, np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)


def stack(stored: Iterable[bytes | memoryview]) -> np.ndarray:
    """Values of `Embedding.vector`, of one encoder and at least one, as rows of int8."""
    rows = list(stored)
    return np.frombuffer(b"".join(rows), np.int8).reshape(len(rows), -1)


def sketch(vector: np.ndarray) -> str:
    """A vector's signs, as a bit string. Two sketches differ in more bits as the angle between them grows."""
    return "x" + np.packbits(np.resize(vector, SKETCH_BITS) > 0).tobytes().hex()
