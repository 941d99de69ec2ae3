"""The study's way to a sentiment: translate into English, then ask VADER."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from threading import Lock
from typing import Any

from apps.analysis.extras import require
from apps.analysis.model.words import MAX_CHARACTERS, SURROGATE

OPUS_MT = "Helsinki-NLP/opus-mt-id-en"
PREPROCESSING = ["none", "indonesian", "english"]
THRESHOLD = 0.05
MAX_TOKENS = 256
BATCH = 16
WORD = re.compile(r"\w+(?:['-]\w+)*")


class Vader:
    """Safe to share between threads. English needs neither a translation model nor the `train` extra."""

    def __init__(self, translator: str = OPUS_MT, preprocess: str = "none") -> None:
        self.translator = Translator(translator)
        self.preprocess = preprocess
        self.version = "vader" if preprocess == "none" else f"vader-{preprocess}"
        self._lock = Lock()  # Tokenizers and stemmers keep state while they work.

    @cached_property
    def _analyser(self) -> Any:
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

        return SentimentIntensityAnalyzer()

    def sentiments(self, titles: Sequence[str], languages: Sequence[str]) -> list[str]:
        texts = [SURROGATE.sub(" ", title[:MAX_CHARACTERS]) for title in titles]
        foreign = [row for row, language in enumerate(languages) if language != "en"]
        with self._lock:
            sources = [texts[row] for row in foreign]
            if self.preprocess == "indonesian":
                sources = list(map(indonesian_stems, sources))
            for row, english in zip(foreign, self.translator.translate(sources), strict=True):
                texts[row] = english
            if self.preprocess == "english":
                texts = list(map(english_stems, texts))
            return [sentiment(self._analyser.polarity_scores(text)["compound"]) for text in texts]


def sentiment(compound: float) -> str:
    return "positive" if compound >= THRESHOLD else "negative" if compound < -THRESHOLD else "neutral"


class Translator:
    """Any sequence-to-sequence model, by Hugging Face name or from a folder. It loads when first needed."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        require("Translating for VADER", "torch", "transformers", "sentencepiece")
        import transformers

        from apps.analysis.training.encoders import loading

        with loading(self.name, "translation model") as source:
            model = transformers.AutoModelForSeq2SeqLM.from_pretrained(self.name, **source)
            return transformers.AutoTokenizer.from_pretrained(self.name, **source), model

    def translate(self, texts: Sequence[str]) -> list[str]:
        # Given no word, a translation model makes a sentence up.
        worded = sorted({text for text in texts if WORD.search(text)}, key=lambda text: (len(text), text))
        english: dict[str, str] = {}
        for start in range(0, len(worded), BATCH):
            tokenizer, model = self._parts
            batch = worded[start : start + BATCH]
            inputs = tokenizer(
                batch, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
            )
            outputs = model.generate(**inputs, do_sample=False, max_length=MAX_TOKENS)
            english.update(zip(batch, tokenizer.batch_decode(outputs, skip_special_tokens=True), strict=True))
        return [english.get(text, text) for text in texts]


def indonesian_stems(text: str) -> str:
    stemmer, stop_words = _indonesian()
    return " ".join(stemmer.stem(word) for word in WORD.findall(text.lower()) if word not in stop_words)


def english_stems(text: str) -> str:
    stemmer, stop_words = _english()
    return " ".join(stemmer.stemWord(word) for word in WORD.findall(text.lower()) if word not in stop_words)


@cache
def _indonesian() -> tuple[Any, frozenset[str]]:
    require("Indonesian stemming", "Sastrawi")
    from Sastrawi.Stemmer.StemmerFactory import StemmerFactory
    from Sastrawi.StopWordRemover.StopWordRemoverFactory import StopWordRemoverFactory

    return StemmerFactory().create_stemmer(), frozenset(StopWordRemoverFactory().get_stop_words())


@cache
def _english() -> tuple[Any, frozenset[str]]:
    require("English stemming", "snowballstemmer")
    import snowballstemmer
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return snowballstemmer.stemmer("english"), ENGLISH_STOP_WORDS
