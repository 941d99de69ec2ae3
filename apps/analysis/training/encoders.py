"""Loads a pretrained encoder and its tokenizer, by Hugging Face name or from a folder."""

import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from newsmonitor.errors import UserError

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_TOKENS = 128
LETTER = re.compile("▁?[!-ɏ]?")


def load_encoder(name: str, layers: int | None = None, **config: Any) -> Any:
    """With `layers`, the first so many are kept. Any beyond the encoder's own start untrained."""
    config |= {"num_hidden_layers": layers} if layers else {}
    with loading(name) as source:
        # On texts this short, plain attention is quicker than the fused kernels.
        return transformers.AutoModel.from_pretrained(
            name, dtype=torch.float32, attn_implementation="eager", **config, **source
        )


def load_tokenizer(name: str, keep_case: bool) -> Tokenizer:
    with loading(name) as source:
        if (file := Path(name, "tokenizer.json")).is_file():
            tokenizer = Tokenizer.from_file(str(file))
        else:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source).backend_tokenizer
    fields = json.loads(tokenizer.to_str())
    fields["added_tokens"] = []  # So that "[SEP]" in a headline is text.
    if not keep_case:
        steps = [step for step in (fields["normalizer"], {"type": "Lowercase"}) if step]
        fields["normalizer"] = {"type": "Sequence", "normalizers": steps}
    tokenizer = Tokenizer.from_str(json.dumps(fields))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


def trim_vocabulary(name: str, texts: Sequence[str], keep_case: bool, folder: Path) -> None:
    """Saves a SentencePiece encoder with only the pieces that `texts` use.

    Single Latin letters, digits and punctuation stay too, so that any unseen name can be spelt.
    """
    tokenizer = load_tokenizer(name, keep_case)
    fields = json.loads(tokenizer.to_str())
    pieces = fields["model"]["vocab"]
    batches = (tokenizer.encode_batch_fast(texts[i : i + 10_000]) for i in range(0, len(texts), 10_000))
    used = {piece for encoding in chain.from_iterable(batches) for piece in encoding.ids}
    used.update(range(fields["model"]["unk_id"] + 1))  # The markers, which must keep their numbers.
    used.update(i for i, (piece, _) in enumerate(pieces) if LETTER.fullmatch(piece))
    kept = sorted(used)
    fields["model"]["vocab"] = [pieces[i] for i in kept]

    encoder = load_encoder(name)
    rows = encoder.get_input_embeddings().weight.data[kept]
    encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows, freeze=False))
    encoder.config.vocab_size = len(kept)
    shutil.rmtree(folder, ignore_errors=True)
    encoder.save_pretrained(folder)
    (folder / "tokenizer.json").write_text(json.dumps(fields), encoding="utf-8")


@contextmanager
def loading(name: str, what: str = "encoder") -> Iterator[dict[str, bool]]:
    """Yields the arguments that keep `from_pretrained` off the network when the product is offline."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    offline = os.environ.get("NEWSMONITOR_OFFLINE", "").lower() in {"1", "true", "yes", "on"}
    try:
        yield {"local_files_only": offline}
    except (OSError, ValueError) as error:
        cause = "NEWSMONITOR_OFFLINE forbids downloading it" if offline else str(error).partition("\n")[0]
        raise UserError(f"Cannot load the {what} '{name}' from a folder or by name: {cause}") from error
