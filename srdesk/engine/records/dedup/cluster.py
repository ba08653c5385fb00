"""From verdicts on pairs to groups, so that no row links two that must stay apart."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby, islice, product
from typing import NamedTuple

from srdesk.engine.progress import Progress
from srdesk.engine.records.dedup import block, fields
from srdesk.engine.records.dedup.compare import Rules, Verdict, compare, two_studies
from srdesk.engine.records.dedup.normalise import Profile
from srdesk.engine.records.dedup.titles import distinctive

_BETWEEN_CHECKPOINTS = 1000
# Of a group with more versions of one row than this, the rest are checked by identifier alone.
_MOST_VERSIONS_CHECKED = 8


class Candidate(NamedTuple):
    fingerprint: bytes
    source: int
    profile: Profile


class Match(NamedTuple):
    group: int  # equal for the sources of one record
    record: int | None  # the existing record that it joins
    why: str


class Matching(NamedTuple):
    matches: Mapping[int, Match]  # for each new source
    doubts: Sequence[tuple[int, int, str]]  # two sources, and why


class _Link(NamedTuple):
    verdict: Verdict
    a: int  # places among the distinct rows
    b: int

    @property
    def strength(self) -> tuple[int, int]:
        return self.verdict.finding, self.verdict.agreed


@dataclass(slots=True, eq=False)
class _Group:
    places: list[int]
    identifiers: frozenset[tuple[int, str]]  # which kind, and its value
    record: int | None


def match(
    rows: Iterable[Candidate],
    record_of: Mapping[int, int],
    progress: Progress,
    *,
    doi_title_guard: bool = True,
) -> Matching:
    """Group the rows. Those in `record_of` have a record already, and keep it."""
    versions, copies = _distinct(rows, record_of)
    profiles = [version.profile for version in versions]
    records = [record_of.get(version.source) for version in versions]
    groups = _Groups(profiles, records, Rules(doi_title_guard, block.collective_dois(profiles)))
    pairs = [
        (a, b) for a, b in block.candidates(profiles, progress) if not (records[a] and records[b])
    ]
    links = []
    for a, b in progress.over("Comparing similar records", pairs, len(pairs), _BETWEEN_CHECKPOINTS):
        verdict = groups.verdict(a, b)
        if verdict.sure or verdict.doubtful:
            links.append(_Link(verdict, a, b))
    reasons, unsettled = _follow(links, groups, progress)

    matches = {}
    for place, version in enumerate(versions):
        group = groups.of[place]
        if not records[place]:
            matches[version.source] = Match(group.places[0], group.record, reasons.get(place, ""))
        for copy in copies.get(place, ()):
            matches[copy] = Match(group.places[0], group.record, "Identical to an earlier row")
    doubts = {
        frozenset((groups.of[a], groups.of[b])): (versions[a].source, versions[b].source, why)
        for a, b, why in reversed(unsettled)  # so that the strongest link's reason stays
        if groups.of[a] is not groups.of[b]
    }
    return Matching(matches, sorted(doubts.values()))


def _distinct(
    rows: Iterable[Candidate], record_of: Mapping[int, int]
) -> tuple[list[Candidate], dict[int, list[int]]]:
    """One of each set of identical rows, and by its place the new sources that repeat it.

    They are ordered by content, so nothing that follows can depend on the order of a file.
    """
    versions: list[Candidate] = []
    copies: dict[int, list[int]] = {}
    first = 0
    for row in sorted(rows, key=lambda row: (row[0], row.source not in record_of, row.source)):
        if not versions or row.fingerprint != versions[first].fingerprint:
            first = len(versions)
            versions.append(row)
        elif row.source not in record_of:
            copies.setdefault(first, []).append(row.source)
        elif record_of[row.source] != record_of[versions[first].source]:
            versions.append(row)  # a person split them
    return versions, copies


def _follow(
    links: list[_Link], groups: "_Groups", progress: Progress
) -> tuple[dict[int, str], list[tuple[int, int, str]]]:
    """Merge along the sure links, strongest first. Gives why each row matched, and the rest."""
    reasons: dict[int, str] = {}
    unsettled: list[tuple[int, int, str]] = []
    torn: set[_Group] = set()
    done = 0
    links.sort(key=lambda link: link.strength, reverse=True)
    for _, equally_strong in groupby(links, key=lambda link: link.strength):
        level = list(equally_strong)
        if level[0].verdict.sure:
            torn |= groups.torn(level, progress)
        for verdict, a, b in level:
            if done % _BETWEEN_CHECKPOINTS == 0:
                progress.checkpoint("Merging duplicates", done, len(links))
            done += 1
            if not verdict.sure:
                unsettled.append((a, b, verdict.why))
            elif (groups.of[a] in torn) != (groups.of[b] in torn):
                unsettled.append((a, b, f"{verdict.why}, but another record fits as well"))
            elif obstacle := groups.join(a, b):
                unsettled.append((a, b, f"{verdict.why}, but {obstacle}"))
            else:
                reasons.setdefault(a, verdict.why)
                reasons.setdefault(b, verdict.why)
    return reasons, unsettled


class _Groups:
    def __init__(
        self, profiles: Sequence[Profile], records: Sequence[int | None], rules: Rules
    ) -> None:
        self._profiles, self._rules = profiles, rules
        self._forbidden: dict[tuple[int, int], bool] = {}
        self.of = [
            _Group([at], frozenset(each for each in enumerate(row.identifiers) if each[1]), record)
            for at, (row, record) in enumerate(zip(profiles, records, strict=True))
        ]
        firsts: dict[int, int] = {}
        for place, record in enumerate(records):
            if record is not None and firsts.setdefault(record, place) != place:
                self._unite(self.of[firsts[record]], self.of[place])

    def verdict(self, a: int, b: int) -> Verdict:
        verdict = compare(self._profiles[a], self._profiles[b], self._rules)
        self._forbidden[a, b] = verdict.forbids
        return verdict

    def torn(self, links: Sequence[_Link], progress: Progress) -> set[_Group]:
        """The new groups that these links tie to two others which cannot both be right."""
        partners: defaultdict[_Group, dict[_Group, tuple[int, int]]] = defaultdict(dict)
        for _, a, b in links:
            one, other = self.of[a], self.of[b]
            if one is not other:
                partners[one][other], partners[other][one] = (a, b), (b, a)
        torn = set()
        for done, (group, linked) in enumerate(partners.items()):
            if done % _BETWEEN_CHECKPOINTS == 0:
                progress.checkpoint("Merging duplicates")
            if len(linked) > 1 and not group.record:
                possible = (
                    each for each in linked if not self._obstacle(group, each, linked[each])
                )
                rivals = combinations(islice(possible, _MOST_VERSIONS_CHECKED), 2)
                if any(self._obstacle(*pair) for pair in rivals):
                    torn.add(group)
        return torn

    def join(self, a: int, b: int) -> str:
        """Put two rows into one group, or say what stands in the way."""
        one, other = self.of[a], self.of[b]
        if one is other:
            return ""
        obstacle = self._obstacle(one, other, (a, b))
        if not obstacle:
            self._unite(one, other)
        return obstacle

    def _obstacle(self, one: _Group, other: _Group, link: tuple[int, int] | None = None) -> str:
        """`link` is a sure pair with a row from each, if there is one."""
        if one.record and other.record:
            return "both were records before this import"
        if _identifiers_conflict(one, other):
            return "their other rows have different identifiers"
        checked = [group.places[:_MOST_VERSIONS_CHECKED] for group in (one, other)]
        if link:
            known = (pair for pair in product(*checked) if self._forbidden.get(_ordered(*pair)))
            if any(two_studies(self._profiles[a], self._profiles[b]) for a, b in known):
                return "the abstracts of their other rows differ"
            checked = list(map(self._spoken_for, checked, link))
        if any(self._forbids(*_ordered(*pair)) for pair in product(*checked)):
            return "their other rows differ"
        return ""

    def _spoken_for(self, places: list[int], speaker: int) -> list[int]:
        """A row speaks for those that share its identifier: where they differ, one has a slip.

        Under a generic title, only its own abstract says which study a row is.
        """
        own = self._profiles[speaker].identifiers

        def is_spoken_for(row: Profile) -> bool:
            shares = any(map(fields.equal, own, row.identifiers))
            return shares and (distinctive(row) or not row.abstract_words())

        return [speaker if is_spoken_for(self._profiles[place]) else place for place in places]

    def _forbids(self, a: int, b: int) -> bool:
        known = self._forbidden.get((a, b))
        return self.verdict(a, b).forbids if known is None else known

    def _unite(self, one: _Group, other: _Group) -> None:
        if len(one.places) < len(other.places):
            one, other = other, one
        one.places += other.places
        one.identifiers |= other.identifiers
        one.record = one.record or other.record
        for place in other.places:
            self.of[place] = one


def _ordered(a: int, b: int) -> tuple[int, int]:
    return (a, b) if a < b else (b, a)


def _identifiers_conflict(one: _Group, other: _Group) -> bool:
    """Each has an identifier of some kind that the other has only another of."""
    only_one, only_other = one.identifiers - other.identifiers, other.identifiers - one.identifiers
    return bool({kind for kind, _ in only_one} & {kind for kind, _ in only_other})
