"""A linear model of which records advance: class-weighted ridge regression."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from srdesk.engine.ranking.offline.encoder import Vectors
from srdesk.engine.ranking.offline.word_weights import Matrix

# One setting for every review. docs/benchmarks.md says how it was chosen.
MEANING_SHARE = 0.15
_CRITERIA_SHARE = 0.25
_FIT = 1.5  # how closely an advanced record is fitted
_EXCLUDED_WEIGHT = 0.5  # of all exclusions together, against all advances
_MOST_STEPS = 25


@dataclass(frozen=True)
class Features:
    """A row for each record, and a last one for the protocol's wording."""

    records: Sequence[int]
    words: Matrix
    wording: Matrix
    meanings: Vectors | None = None
    criterion_scores: Mapping[int, int] | None = None

    @cached_property
    def place(self) -> dict[int, int]:
        return {record: place for place, record in enumerate(self.records)}

    @cached_property
    def dense(self) -> Vectors:
        """All but the words, each scaled so that its share of a similarity is as set above."""
        parts = [np.ones((len(self.records) + 1, 1), np.float32)]
        if self.meanings is not None:
            # What all the records of one search have in common tells none of them apart.
            centred = self.meanings - self.meanings[:-1].mean(axis=0)
            lengths = np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)
            parts.append(centred / lengths * (MEANING_SHARE / (1 - MEANING_SHARE)) ** 0.5)
        if scores := self.criterion_scores:
            given = np.array([*scores.values()], np.float32)
            mean = float(given.mean())
            column = np.array([*(scores.get(r, mean) for r in self.records), given.max()]) - mean
            parts.append(column[:, None] / max(np.abs(column).max(), 1) * _CRITERIA_SHARE**0.5)
        return np.hstack(parts, dtype=np.float32)


def likelihoods(features: Features, labels: Mapping[int, bool]) -> Vectors:
    """Higher for a record that is likelier to advance. The wording counts as one that did."""
    known = [record for record in labels if record in features.place]
    places = [features.place[record] for record in known]
    advanced = np.array([*(labels[record] for record in known), True])
    words = sparse.vstack([features.words[places], features.wording], format="csr")
    dense = features.dense[[*places, -1]]
    balance = _EXCLUDED_WEIGHT * advanced.sum() / max((~advanced).sum(), 1)
    ridge = (1 / (_FIT * np.where(advanced, 1, balance))).astype(np.float32)

    def similarity_times(weights: Vectors) -> Vectors:
        return words @ (words.T @ weights) + dense @ (weights @ dense) + ridge * weights  # type: ignore[no-any-return]

    shape, target = (len(advanced),) * 2, np.where(advanced, 1, -1).astype(np.float32)
    system = LinearOperator(shape, similarity_times, dtype=np.float32)
    scaling = sparse.diags_array(1 / (1 + ridge))
    weights, _ = cg(system, target, rtol=1e-3, maxiter=_MOST_STEPS, M=scaling)
    scores: Vectors = features.words @ (words.T @ weights) + features.dense[:-1] @ (weights @ dense)
    return scores


def best_first(
    features: Features, labels: Mapping[int, bool], most: int | None = None
) -> list[int]:
    """The records without a label. Ties stay in import order."""
    unlabelled = np.ones(len(features.records), bool)
    unlabelled[[features.place[record] for record in labels if record in features.place]] = False
    order = np.argsort(-likelihoods(features, labels), kind="stable")
    return [features.records[place] for place in order[unlabelled[order]][:most].tolist()]
