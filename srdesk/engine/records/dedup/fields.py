"""Whether two rows agree on a field: yes, no, or None where either does not say."""

from collections.abc import Sequence

from rapidfuzz.distance import LCSseq

from srdesk.engine.records.dedup.normalise import Profile

_SAME_ABSTRACT, _OTHER_ABSTRACT = 0.9, 0.75  # shares of the shorter one's words
_LEAST_ABSTRACT_WORDS = 20
_MOST_IN_A_YEAR = 9  # volumes or supplements of one journal


def equal(one: object, other: object) -> bool | None:
    return one == other if one and other else None


def authors(a: Profile, b: Profile) -> bool | None:
    """Most of the shorter list is in the longer, since databases cut lists short."""
    if not a.authors or not b.authors:
        return None
    shared = min(_named_in(a, b), _named_in(b, a))
    return shared * 2 > min(len(a.authors), len(b.authors)) or (shared > 0 and first_authors(a, b))


def first_authors(a: Profile, b: Profile) -> bool:
    return bool(a.authors and b.authors and a.authors[0] & b.authors[0])


def _named_in(a: Profile, b: Profile) -> int:
    names = frozenset[str]().union(*b.authors)
    return sum(not names.isdisjoint(author) for author in a.authors)


def journals(a: Profile, b: Profile) -> bool | None:
    """Word for word, in full or abbreviated, or as initials."""
    if not a.journal or not b.journal:
        return None
    short, long = sorted((a.journal, b.journal), key=len)
    if "".join(short) in ("".join(long), "".join(word[0] for word in long)):
        return True
    return len(short) == len(long) and all(map(_abbreviates, short, long))


def related_journals(a: Profile, b: Profile) -> bool:
    """One name within the other: often one journal or meeting, but also Lancet and Lancet HIV."""
    return _within(a.journal, b.journal) or _within(b.journal, a.journal)


def _within(short: Sequence[str], long: Sequence[str]) -> bool:
    rest = iter(long)
    return bool(short) and all(any(_abbreviates(word, each) for each in rest) for word in short)


def _abbreviates(one: str, other: str) -> bool:
    """As "med" does "medicine", and "natl" "national"."""
    return one[0] == other[0] and LCSseq.similarity(one, other) == min(len(one), len(other))


def issues(a: Profile, b: Profile) -> bool | None:
    return not a.issue.isdisjoint(b.issue) if a.issue and b.issue else None


def supplement_as_volume(a: Profile, b: Profile) -> bool:
    """Of one journal and year: "31 (Suppl. 1)" often reaches a reference manager as volume 1."""
    low, high = sorted((a.volume or 0, b.volume or 0))
    return 0 < low <= _MOST_IN_A_YEAR < high - low


def slipped(a: Profile, b: Profile) -> bool:
    """The issue of `a` is the volume or first page that it lacks: its numbers moved a column."""
    if a.volume is None and b.volume in a.issue:
        return True
    return not a.pages and b.pages is not None and b.pages.first in map(str, a.issue)


def abstracts(a: Profile, b: Profile) -> bool | None:
    one, other = a.abstract_words(), b.abstract_words()
    if min(len(one), len(other)) < _LEAST_ABSTRACT_WORDS:
        return None
    shared = len(one & other) / min(len(one), len(other))
    return True if shared >= _SAME_ABSTRACT else False if shared < _OTHER_ABSTRACT else None


def compatible_abstracts(a: Profile, b: Profile) -> bool:
    """They agree or, however short, one says nothing that the other does not."""
    one, other = a.abstract_words(), b.abstract_words()
    return one <= other or other <= one or bool(abstracts(a, b))
