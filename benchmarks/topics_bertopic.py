"""Times text to topics against BERTopic with the multilingual MiniLM, and scores both by NPMI.

    python -m venv /tmp/bertopic && /tmp/bertopic/bin/pip install bertopic
    python benchmarks/topics_bertopic.py ../shared/data/headlines/timing.txt /tmp/bertopic/bin/python

Each side runs in a process of its own, and is timed from loading its model to having every title's topic
and every topic's words. Imports are left out, and so is the compiling of BERTopic's UMAP, by a warm-up.
BERTopic has its defaults, and is scored both with its own tokens and with ours, which drop stop words.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections import defaultdict
from itertools import combinations
from math import log
from pathlib import Path
from statistics import mean

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS = 10


def ours(titles, words):
    import numpy as np

    from apps.analysis.model import Model
    from apps.analysis.topics.finding import Corpus

    yield
    clusters = Corpus(titles, np.stack([one.vector for one in Model.load().predict(titles)])).clusters()
    yield sum(len(cluster.members) for cluster in clusters)
    yield {"newsmonitor": [cluster.words for cluster in clusters]}


def bertopic(titles, words):
    import numpy as np
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer
    from sklearn.feature_extraction.text import CountVectorizer

    def top_words():
        return [
            [word for word, _ in found if word] for topic, found in model.get_topics().items() if topic >= 0
        ]

    # Over 4,096 rows, so that UMAP compiles the approximate search that it will use.
    few = titles[:4200]
    BERTopic(language="multilingual").fit(few, np.random.default_rng(0).random((len(few), 8), np.float32))
    yield
    model = BERTopic(language="multilingual", embedding_model=SentenceTransformer(MINILM, device="cpu"))
    topics, _ = model.fit_transform(titles)
    yield sum(topic >= 0 for topic in topics)
    plain = top_words()
    model.update_topics([" ".join(held) for held in words], vectorizer_model=CountVectorizer())
    yield {"BERTopic": plain, "BERTopic, our stop words": top_words()}


def side(steps):
    next(steps)
    started, used = time.perf_counter(), time.process_time()
    held = next(steps)
    spent = {"seconds": time.perf_counter() - started, "processor": time.process_time() - used}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return spent | {"held": held, "megabytes": peak / 1e6, "topics": next(steps)}


def npmi(topics, tokens):
    """The mean over topics, of the mean over pairs of their words. A pair that shares no title scores -1."""
    holders = defaultdict(set)
    for title, held in enumerate(tokens):
        for word in held:
            holders[word].add(title)

    def pair(one, other):
        if not (both := len(holders[one] & holders[other]) / len(tokens)):
            return -1
        return log(both * len(tokens) ** 2 / (len(holders[one]) * len(holders[other]))) / -log(both)

    return mean(mean(pair(*two) for two in combinations(top[:WORDS], 2)) for top in topics if len(top) > 1)


def main():
    from apps.analysis.ngrams import tokens
    from apps.analysis.topics.sorter import telling_words

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("titles", type=Path, help="one a line")
    parser.add_argument("python", help="of an environment that has BERTopic")
    options = parser.parse_args()
    titles = options.titles.read_text(encoding="utf-8").splitlines()
    given = json.dumps([titles, list(map(telling_words, titles))])

    print("| | Seconds | Processor seconds | Peak MB | Topics | Titles in one | Words a topic | NPMI |")
    print("|---|---|---|---|---|---|---|---|")
    seconds = {}
    for name, python in {"ours": sys.executable, "bertopic": options.python}.items():
        command = [python, __file__, "--side", name]
        run = json.loads(subprocess.check_output(command, input=given, text=True).splitlines()[-1])
        seconds[name] = run["seconds"]
        for variant, topics in run["topics"].items():
            print(
                f"| {variant} | {run['seconds']:.1f} | {run['processor']:.1f} | {run['megabytes']:.0f} "
                f"| {len(topics)} | {run['held'] / len(titles):.0%} | {mean(map(len, topics)):.1f} "
                f"| {npmi(topics, list(map(tokens, titles))):.3f} |",
                flush=True,
            )
    print(f"\n{len(titles):,} titles: {seconds['bertopic'] / seconds['ours']:.1f} times as fast")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--side"]:
        print(json.dumps(side({"ours": ours, "bertopic": bertopic}[sys.argv[2]](*json.load(sys.stdin)))))
    else:
        main()
