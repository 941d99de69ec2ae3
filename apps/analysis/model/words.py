"""Cuts a text into the tokens that the encoder reads and the words that entities are made of."""

import re
from typing import NamedTuple

from tokenizers import Tokenizer

# Far more than the tokenizer keeps. Cutting first bounds the work that one long line can cause.
MAX_CHARACTERS = 4000
WORD = re.compile(r"\w+|[^\w\s]")
SURROGATE = re.compile("[\ud800-\udfff]")


class Encoded(NamedTuple):
    ids: list[int]
    words: list[tuple[int, int]]  # Start and end in the text.
    anchors: list[int]  # For each word, the token that holds its first character.


def encode(tokenizer: Tokenizer, text: str) -> Encoded:
    """Words do not depend on the tokenizer, so one model can teach another that cuts text differently."""
    text = SURROGATE.sub(" ", text[:MAX_CHARACTERS])
    encoding = tokenizer.encode(text)
    offsets = encoding.offsets
    words, anchors = [], []
    token = 0
    for word in WORD.finditer(text):
        start, end = word.span()
        while token < len(offsets) and offsets[token][1] <= start:
            token += 1
        if token == len(offsets):
            break
        words.append((start, end))
        anchors.append(token)
    return Encoded(encoding.ids, words, anchors)
