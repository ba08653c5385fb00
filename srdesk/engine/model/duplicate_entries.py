"""What the matcher doubted and what a person answered.

These facts name sources, not records, so that they stay true through later merges and splits.
"""

from typing import Literal

from srdesk.engine.model.entries import Fact

Answer = Literal["merge", "keep apart", "split"]


class PairsDoubted(Fact):
    """Sources that may be the same publication."""

    KIND = "pairs_doubted"

    pairs: tuple[tuple[int, int, str], ...]  # two sources, and why


class DuplicatesAnswered(Fact):
    """A person's word on two groups of sources. Each was a record before it, or is one after."""

    KIND = "duplicates_answered"

    answer: Answer
    first: int
    first_sources: tuple[int, ...]
    second: int
    second_sources: tuple[int, ...]  # those that a merge or a split moved
    earlier_reasons: tuple[str, ...] = ()  # why each of them had matched, for an undo


class DuplicatesAnswerUndone(Fact):
    KIND = "duplicates_answer_undone"

    entry: int
