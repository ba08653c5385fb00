"""The order in which to read, learnt offline from labels. It decides nothing."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from srdesk.engine.model import TA, Ledger
from srdesk.engine.progress import Progress
from srdesk.engine.ranking.offline.embeddings import record_vectors
from srdesk.engine.ranking.offline.encoder import Encoder
from srdesk.engine.ranking.offline.learner import Features, best_first, likelihoods
from srdesk.engine.ranking.offline.word_weights import Text, Words
from srdesk.engine.ranking.protocol_query import wanted_words
from srdesk.engine.ranking.scores import record_scores
from srdesk.engine.ranking.sentence_model import model_folder
from srdesk.engine.store import Review, read_records

_FOLDS = 5
_READ_PER_LESSON = 0.04  # a replay learns again once this share more has been labelled


def read_features(
    review: Review,
    ledger: Ledger,
    progress: Progress,
    *,
    with_meaning: bool = False,
    question: str | None = None,
) -> Features:
    """Without a `question`, the protocol says what is wanted."""
    records, protocol = ledger.catalogue.records, ledger.protocol(TA)
    if question is None and protocol:
        question = "\n".join((*protocol.config.core_criteria, protocol.text))
    wording, scores = wanted_words(question or ""), record_scores(review, ledger)

    def texts() -> Iterator[Text]:
        for record in progress.over(
            "Reading the records' words", read_records(review, ledger), len(records)
        ):
            yield record.citation.title, record.citation.abstract

    def features() -> Features:
        words = review.remembered("words", ledger.text_version, lambda: Words(texts()))
        meanings = None
        if with_meaning and records:
            encoder = Encoder(model_folder())
            vectors = record_vectors(review, ledger, records, encoder, progress)
            wanted = encoder.encode([wording]) if wording else vectors.mean(axis=0, keepdims=True)
            meanings = np.vstack([vectors, wanted])
        return Features(records, words.rows, words.row(wording), meanings, scores)

    return review.remembered(
        f"features {with_meaning}", (ledger.text_version, wording, scores), features
    )


def worth_a_second_look(features: Features, labels: Mapping[int, bool], most: int) -> list[int]:
    """The exclusions most like what advanced, each judged by a model that never saw its label."""
    excluded = [record for record in features.records if labels.get(record) is False]
    scores: dict[int, float] = {}
    for fold in range(min(_FOLDS, len(excluded))):
        held_out = set(excluded[fold::_FOLDS])
        others = {record: label for record, label in labels.items() if record not in held_out}
        found = likelihoods(features, others)
        scores |= {record: float(found[features.place[record]]) for record in held_out}
    return sorted(excluded, key=scores.__getitem__, reverse=True)[:most]


def replay(features: Features, truth: Mapping[int, bool], priors: Sequence[int]) -> Iterator[int]:
    """The records as they would be shown, up to the last included one.

    The ranker is given a label only once its record was shown.
    """
    seen = {record: truth[record] for record in priors}
    yield from seen
    left = sum(truth.values()) - sum(seen.values())
    while left:
        for record in best_first(features, seen, max(1, int(len(seen) * _READ_PER_LESSON))):
            yield record
            seen[record] = truth[record]
            if not (left := left - truth[record]):
                return
