"""Texts as weighted words and word pairs (TF-IDF)."""

import re
import zlib
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

Text = tuple[str, str]  # title and abstract
Matrix = Any  # SciPy's sparse arrays have no type hints

_WORD = re.compile(r"\w\w+")
# Cutting words short joins "randomised" and "randomization", in any language.
_STEM_LETTERS = 6
_TITLE_WEIGHT = 2
_COLUMNS = 2**22  # words are hashed into these, so that no vocabulary is kept
_CHUNK = 500


class _Hashes(dict[str, int]):
    def __missing__(self, word: str) -> int:
        self[word] = hashed = zlib.crc32(word[:_STEM_LETTERS].encode())
        return hashed


def _counts(texts: Sequence[Text], hashes: _Hashes) -> Matrix:
    parts = [_WORD.findall(part.lower()) for text in texts for part in text]
    words = np.array([hashes[word] for part in parts for word in part], np.int64)
    part_of = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    adjacent = part_of[1:] == part_of[:-1]
    columns = np.concatenate([words, (words[:-1] * 1_000_003 + words[1:] * 31)[adjacent]])
    part_of = np.concatenate([part_of, part_of[1:][adjacent]])
    weights = np.where(part_of % 2, 1, _TITLE_WEIGHT).astype(np.float32)
    places = ((part_of // 2).astype(np.int32), (columns % _COLUMNS).astype(np.int32))
    counts = sparse.csr_array((weights, places), shape=(len(texts), _COLUMNS))
    counts.data = 1 + np.log(counts.data)
    return counts


class Words:
    """`rows` has one of unit length for each text."""

    def __init__(self, texts: Iterable[Text]) -> None:
        hashes, remaining, chunks = _Hashes(), iter(texts), []
        while chunk := list(islice(remaining, _CHUNK)):
            chunks.append(_counts(chunk, hashes))
        counts = sparse.vstack(chunks or [_counts([], hashes)], format="csr")
        chunks.clear()
        holding = np.bincount(counts.indices, minlength=_COLUMNS)
        # A word in one text alone says nothing about any other.
        self._kept = np.flatnonzero(holding > 1)
        rarity = np.log((1 + counts.shape[0]) / (1 + holding[self._kept])) + 1
        self._rarity = rarity.astype(np.float32)
        self.rows = self._weighted(counts)

    def row(self, text: str) -> Matrix:
        return self._weighted(_counts([("", text)], _Hashes()))

    def _weighted(self, counts: Matrix) -> Matrix:
        rows = counts[:, self._kept]
        rows.data *= self._rarity[rows.indices]
        lengths = np.sqrt(rows.power(2).sum(axis=1)).astype(np.float32)
        rows.data /= np.repeat(lengths, np.diff(rows.indptr))
        return rows
