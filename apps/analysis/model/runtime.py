"""One pass through the encoder gives a text's labels, its entities and its vector."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from apps.analysis.model import decoding
from apps.analysis.model.decoding import Answer
from apps.analysis.model.file import SHIPPED, ModelFile, damaged
from apps.analysis.model.words import Encoded, encode
from apps.geo.resolver import Span

BATCH_TOKENS = 256  # Small enough for a batch's activations to stay in the processor's cache.
CHUNK = 2048  # Texts held in working arrays at once.


class Prediction(NamedTuple):
    answers: dict[str, Answer]
    spans: list[Span]
    vector: np.ndarray  # A unit vector times 127, as int8.
    scores: np.ndarray  # Every set's side by side, before the temperature, as float32.


class Outputs(NamedTuple):
    scores: dict[str, np.ndarray]  # For each set: (texts, labels), before the temperature.
    emissions: np.ndarray  # (texts, words, tags)
    pooled: np.ndarray  # (texts, width)


class Model:
    """Safe to share between threads. A text's prediction never depends on the texts beside it."""

    def __init__(self, file: ModelFile, threads: int | None = None) -> None:
        self.version = file.manifest.version
        self.encoder = file.manifest.encoder
        self.sets = file.manifest.sets
        self.kinds = file.manifest.kinds
        self.threads = threads or usable_cores()
        self._transitions = np.array(file.manifest.transitions)
        self._tokenizer = Tokenizer.from_buffer(file.tokenizer)
        options = onnxruntime.SessionOptions()
        # Batches run side by side, one to a thread: they are too small to be worth splitting.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would plan and keep memory for every shape of batch.
        # The graph is fused as far as pays. Further fusion would delay the start and slow the run.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(file.graph, options, ["CPUExecutionProvider"])
        self.width: int = self._session.get_outputs()[1].shape[2]

    @classmethod
    def load(cls, path: str | Path | None = None, threads: int | None = None) -> Model:
        path = Path(path or SHIPPED)
        file = ModelFile.read(path)
        try:
            return cls(file, threads)
        except Exception as error:  # Both libraries raise classes with no narrower common base.
            raise damaged(path, error) from error

    def predict(self, titles: Sequence[str]) -> list[Prediction]:
        return [
            prediction
            for start in range(0, len(titles), CHUNK)
            for prediction in self._predict(titles[start : start + CHUNK])
        ]

    def scores(self, titles: Sequence[str]) -> dict[str, np.ndarray]:
        """For each set, a row of uncalibrated scores for each title, in the order of its labels."""
        return self.outputs(titles).scores

    def outputs(self, titles: Sequence[str]) -> Outputs:
        return self._run([encode(self._tokenizer, title) for title in titles])

    def _predict(self, titles: Sequence[str]) -> Iterator[Prediction]:
        texts = [encode(self._tokenizer, title) for title in titles]
        scores, emissions, pooled = self._run(texts)
        answers = {each.slug: decoding.answers(each, scores[each.slug]) for each in self.sets}
        lengths = np.array([len(text.words) for text in texts])
        paths = decoding.best_paths(emissions, lengths, self._transitions).tolist()
        vectors = np.rint(pooled * (127 / np.linalg.norm(pooled, axis=1, keepdims=True))).astype(np.int8)
        side_by_side = np.hstack([np.empty((len(texts), 0), np.float32), *scores.values()])
        for row, text in enumerate(texts):
            yield Prediction(
                {slug: column[row] for slug, column in answers.items()},
                decoding.spans(paths[row], text.words, self.kinds),
                vectors[row],
                side_by_side[row],
            )

    def _run(self, texts: Sequence[Encoded]) -> Outputs:
        ends = np.cumsum([0, *(len(each.labels) for each in self.sets)])
        most_words = max([1, *(len(text.words) for text in texts)])
        scores = np.empty((len(texts), ends[-1]), np.float32)
        emissions = np.zeros((len(texts), most_words, 2 * len(self.kinds) + 1), np.float32)
        pooled = np.empty((len(texts), self.width), np.float32)

        def run(rows: list[int]) -> None:
            ids = np.array([texts[row].ids for row in rows], np.int64)
            heads, states = self._session.run(None, {"ids": ids})
            # Averaged here: onnxruntime rounds a mean differently for one text than for several.
            scores[rows] = heads[:, :, : ends[-1]].mean(axis=1)
            pooled[rows] = states.mean(axis=1)
            for row, tokens in zip(rows, heads[:, :, ends[-1] :], strict=True):
                anchors = texts[row].anchors
                emissions[row, : len(anchors)] = tokens.take(anchors, axis=0)

        # No pool outlives the call, so a process can fork while it holds a model.
        with ThreadPoolExecutor(self.threads) as pool:
            list(pool.map(run, equal_length_batches(texts)))
        columns = {each.slug: scores[:, ends[i] : ends[i + 1]] for i, each in enumerate(self.sets)}
        return Outputs(columns, emissions, pooled)


def equal_length_batches(texts: Sequence[Encoded]) -> Iterator[list[int]]:
    """Rows with the same number of tokens, which need neither padding nor a mask."""
    by_length = defaultdict(list)
    for row, text in enumerate(texts):
        by_length[len(text.ids)].append(row)
    for length, rows in by_length.items():
        size = max(1, BATCH_TOKENS // length)
        for start in range(0, len(rows), size):
            yield rows[start : start + size]


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, 8)  # Beyond this, the Python between batches sets the pace.
