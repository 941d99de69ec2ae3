import json
from itertools import product

import pytest

PLACES = ["Bima", "Kota Batu", "Sorong", "Palu", "Ende"]
EVENTS = {
    "vaksin gagal": ("negative", ["ineffective"]),
    "pasien sembuh": ("positive", []),
    "vaksin haram gagal": ("negative", ["ineffective", "religious"]),
    "jadwal dbd": ("neutral", []),
}


@pytest.fixture(scope="session")
def rows():
    """Headlines so regular that a tiny encoder can learn them in a second."""
    return [
        {
            "title": f"{event} di {place} {day}",
            "sentiment": sentiment,
            "stance": "anti" if concerns else "neutral",
            "concerns": concerns,
            "entities": [{"start": len(event) + 4, "end": len(event) + 4 + len(place), "kind": "PLACE"}],
        }
        for (event, (sentiment, concerns)), place, day in product(EVENTS.items(), PLACES, ["kini", "lagi"])
    ]


@pytest.fixture(scope="session")
def labelled_file(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("labelled") / "train.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, rows):
    """An untrained XLM-R in miniature, in a folder."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    words = sorted({word for row in rows for word in row["title"].lower().split()})
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "flood", *"abcdefghijklmnopqrstuvwxyz"]
    pieces += [f"▁{word}" for word in words]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    torch.manual_seed(0)
    torch.set_num_threads(1)  # At this size, more threads only wait for each other.
    folder = tmp_path_factory.mktemp("encoder")
    transformers.XLMRobertaModel(
        transformers.XLMRobertaConfig(vocab_size=len(pieces), **sizes)
    ).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)
