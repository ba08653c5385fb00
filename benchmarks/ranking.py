"""Retraining the offline ranker on 50,000 records, with random vectors for their meaning."""

import time

import numpy as np

from benchmarks.synthetic import citations
from srdesk.engine.ranking.offline import best_first
from srdesk.engine.ranking.offline.learner import Features
from srdesk.engine.ranking.offline.word_weights import Words

RECORDS = 50_000


def main() -> None:
    texts, started = [each[:2] for each in citations(RECORDS)], time.perf_counter()
    words = Words(texts)
    print(f"reading the words, once: {time.perf_counter() - started:.1f} s")
    meanings = np.random.default_rng(1).normal(size=(RECORDS + 1, 384)).astype(np.float32)
    features = Features(range(RECORDS), words.rows, words.row("walking"), meanings)
    for labelled in (100, 5_000, RECORDS - 1):
        started = time.perf_counter()
        best_first(features, {record: record % 20 == 0 for record in range(labelled)})
        print(f"{labelled:,} labels: {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    main()
