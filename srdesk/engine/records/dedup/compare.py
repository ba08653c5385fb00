"""The rules: whether two rows are one publication. docs/importing.md gives them in prose."""

from collections.abc import Set
from enum import IntEnum
from typing import NamedTuple

from srdesk.engine.records.dedup import fields, page_numbers
from srdesk.engine.records.dedup.evidence import Evidence
from srdesk.engine.records.dedup.normalise import CORRECTION, Profile
from srdesk.engine.records.dedup.titles import Likeness, likeness, may_be_translations

_IDENTIFIERS = ("DOI", "PMID", "trial registration")  # in the order of Profile.identifiers
_LONGEST_RUN_OF_LETTERS = 3  # pages: several letters under one heading are cited alike


class Finding(IntEnum):
    APART = 0
    CONFLICT = 1  # alike, but something speaks against it: only a person may merge them
    UNKNOWN = 2  # nothing speaks against it, and too little for it even to ask
    UNPROVEN = 3  # a person, or a third row that matches both, may merge them
    # Sure, from the weakest evidence to the strongest.
    SAME_TEXT = 4
    SAME_PLACE = 5
    SAME_IDENTIFIER = 6


class Verdict(NamedTuple):
    finding: Finding
    agreed: int = 0  # how many fields
    why: str = ""

    @property
    def sure(self) -> bool:
        return self.finding >= Finding.SAME_TEXT

    @property
    def doubtful(self) -> bool:
        return self.finding in (Finding.CONFLICT, Finding.UNPROVEN)

    @property
    def forbids(self) -> bool:
        return self.finding <= Finding.CONFLICT


class Rules(NamedTuple):
    doi_title_guard: bool = True
    collective_dois: Set[str] = frozenset()  # each stands for a whole supplement or book


# A finding, and what speaks against a merge.
_Ruling = tuple[Finding, str]
_APART: _Ruling = (Finding.APART, "")
_UNKNOWN: _Ruling = (Finding.UNKNOWN, "")


def compare(a: Profile, b: Profile, rules: Rules) -> Verdict:
    """The same either way round."""
    agreements = map(fields.equal, a.identifiers, b.identifiers)
    agreement = dict(zip(_IDENTIFIERS, agreements, strict=True))
    if agreement["trial registration"] is None:
        agreement["trial registration"] = fields.equal(a.trial_number, b.trial_number)
    conflicting = next((name for name, agrees in agreement.items() if agrees is False), "")
    if agreement["DOI"] and not rules.doi_title_guard and not conflicting:
        return Verdict(Finding.SAME_IDENTIFIER, 1, "Same DOI")
    if a.trial_number and b.trial_number and agreement["trial registration"] and not conflicting:
        # Each register words a trial's title and text in its own way.
        return Verdict(Finding.SAME_IDENTIFIER, 1, "Same trial registration")
    if a.doi in rules.collective_dois:
        agreement["DOI"] = None
    shared = next((name for name, agrees in reversed(agreement.items()) if agrees), "")

    title = likeness(a, b)
    one_review = fields.equal(a.cochrane_number, b.cochrane_number)
    one_page = page_numbers.same_start(a.pages, b.pages)
    related = shared or one_review or one_page
    if title is Likeness.DIFFERENT and not (related or may_be_translations(a, b)):
        return Verdict(Finding.APART if conflicting or (a.title and b.title) else Finding.UNKNOWN)
    pair = Evidence(a, b, title, shared)
    finding, but = _rule(pair, conflicting)
    if finding in (Finding.APART, Finding.UNKNOWN):
        return Verdict(finding)
    return Verdict(finding, len(pair.agreed()), pair.sentence(but))


def _rule(pair: Evidence, conflicting: str) -> _Ruling:
    a, b = pair.a, pair.b
    if _cochrane_update(pair, conflicting):
        return Finding.CONFLICT, "they may be two versions of one Cochrane review"
    ruling = _by_identifier(pair) if pair.identifier else _by_description(pair)
    if ruling == _APART and not conflicting and _translation(pair):
        ruling = Finding.UNPROVEN, "the titles differ, and one may be a translation"
    if ruling == _APART or (conflicting and ruling == _UNKNOWN):
        return _APART
    if _other_text_under_one_heading(pair):
        # A supplement has hundreds, and nobody is to be asked about each pair of them.
        unrelated = a.collection and b.collection and pair.abstracts is False
        if unrelated or ruling == _UNKNOWN:
            return _APART
        return Finding.CONFLICT, "the abstracts differ"
    if a.notice != b.notice:
        notice = min(filter(None, (a.notice, b.notice)))
        if not (pair.identifier or pair.pages):
            return _APART
        # A correction is never on its paper's own pages, so the other row only lacks the mark.
        if notice != CORRECTION or not (pair.volume and pair.same_range and pair.own_first_page):
            return Finding.CONFLICT, f"only one is {notice}"
        if max(a.length, b.length) > _LONGEST_RUN_OF_LETTERS:
            return Finding.CONFLICT, f"only one is {notice}"
    if conflicting:
        return Finding.CONFLICT, f"their {conflicting}s differ"
    if ruling[0] > Finding.CONFLICT and ruling != _UNKNOWN and _two_studies(a, b, pair.title):
        return Finding.CONFLICT, "the abstracts differ"
    return ruling


def two_studies(a: Profile, b: Profile) -> bool:
    """Neither title nor abstract is the same. No DOI or page outweighs that, and no third row."""
    return _two_studies(a, b, likeness(a, b))


def _two_studies(a: Profile, b: Profile, title: Likeness) -> bool:
    # Unlike a DOI, a PMID or a registration never stands for a whole meeting.
    if title is Likeness.SAME or any(map(fields.equal, a.identifiers[1:], b.identifiers[1:])):
        return False
    at_a_meeting = any(each.meeting_abstract or each.in_supplement for each in (a, b))
    return fields.abstracts(a, b) is False and (at_a_meeting or not may_be_translations(a, b))


def _translation(pair: Evidence) -> bool:
    a, b = pair.a, pair.b
    return bool(
        pair.title in (Likeness.DIFFERENT, Likeness.REWORDED)
        and a.title
        and b.title
        and may_be_translations(a, b)
        and pair.authors
        and (pair.journal or pair.related_journal)
        and False not in (pair.volume, pair.issue, pair.pages)
    )


def _other_text_under_one_heading(pair: Evidence) -> bool:
    """A generic title says nothing, so the abstracts must not speak against a merge."""
    a, b = pair.a, pair.b
    if pair.distinctive:
        return False
    if pair.authors and not (a.collection or b.collection):
        return pair.abstracts is False
    return not fields.compatible_abstracts(a, b)


def _cochrane_update(pair: Evidence, conflicting: str) -> bool:
    a, b = pair.a, pair.b
    one_review = fields.equal(a.cochrane_number, b.cochrane_number)
    if one_review is None:
        one_review = a.cochrane_review and b.cochrane_review and pair.title >= Likeness.SHORTENED
    other_date = bool(pair.years_apart) or pair.issue is False
    return one_review and bool(conflicting or (other_date and not pair.identifier))


def _by_identifier(pair: Evidence) -> _Ruling:
    """Identifiers are mistyped and reused, so the rest must not contradict them."""
    a, b = pair.a, pair.b
    by_doi = pair.identifier == "DOI"
    if a.title and b.title and pair.title < Likeness.SHORTENED:
        unrelated = by_doi and pair.authors is False and pair.title is Likeness.DIFFERENT
        if unrelated and (pair.pages is False or (a.meeting_abstract and b.meeting_abstract)):
            return _APART
        if not (_one_paper_retitled(pair) or _fill_the_same_pages(pair)):
            return Finding.CONFLICT, "the titles differ"
    elif by_doi:
        telling = pair.distinctive and pair.title >= Likeness.MISSPELT
        if not telling and pair.authors is False:
            return Finding.CONFLICT, "the authors differ"
        if not telling and pair.pages is False:
            return Finding.CONFLICT, "the pages differ"
        if _abstract_and_paper(a, b) and not pair.pages:
            return Finding.CONFLICT, "only one is a conference abstract"
    return Finding.SAME_IDENTIFIER, ""


def _one_paper_retitled(pair: Evidence) -> bool:
    """Abstracts under one DOI can differ by a word of the title. Full papers have their own."""
    a, b = pair.a, pair.b
    if pair.title is not Likeness.REWORDED or not pair.authors or pair.pages is False:
        return False
    if pair.identifier != "DOI":
        return True
    if a.meeting_abstract or b.meeting_abstract:
        return False
    return bool(a.own_pages or b.own_pages or pair.abstracts)


def _abstract_and_paper(a: Profile, b: Profile) -> bool:
    return (a.meeting_abstract and b.full_paper) or (b.meeting_abstract and a.full_paper)


def _fill_the_same_pages(pair: Evidence) -> bool:
    """Then the title may be a translation."""
    return bool(
        pair.title is not Likeness.OTHER_PART
        and pair.authors
        and pair.volume
        and pair.journal is not False
        and pair.issue is not False
        and pair.years_fit
        and pair.same_range
        and pair.own_first_page
        and pair.a.own_pages
        and pair.b.own_pages
        and pair.a.length > 0
    )


def _by_description(pair: Evidence) -> _Ruling:
    if pair.title is Likeness.OTHER_PART:
        return _APART
    if pair.a.title and pair.b.title and _fill_the_same_pages(pair):
        return Finding.SAME_PLACE, ""
    if pair.pages:
        return _on_one_page(pair) if pair.title > Likeness.REWORDED else _retitled_on_one_page(pair)
    if pair.title is Likeness.DIFFERENT:
        return _APART
    if pair.volume is False:
        alike = pair.pages is None and pair.journal and not pair.years_apart and pair.abstracts
        alike = alike and pair.title is Likeness.SAME
        return (Finding.UNPROVEN, "the volumes differ") if alike else _APART
    if pair.pages is None:
        return _without_pages(pair)
    one_volume = pair.volume and pair.journal and pair.years_fit
    if one_volume and pair.authors and pair.distinctive and pair.title > Likeness.REWORDED:
        return Finding.CONFLICT, "the pages differ"
    return _APART


def _retitled_on_one_page(pair: Evidence) -> _Ruling:
    """A page of a supplement holds several abstracts, often by the same authors."""
    a, b = pair.a, pair.b
    if not (pair.authors and pair.years_fit and (pair.volume or pair.journal)):
        return _APART if a.title and b.title else _UNKNOWN
    if pair.volume is False or pair.issue is False:
        return _APART
    if pair.title is Likeness.REWORDED:
        whole = a.own_pages or b.own_pages or ((a.full_paper or b.full_paper) and pair.abstracts)
        if pair.own_first_page and whole and not (a.meeting_abstract or b.meeting_abstract):
            return Finding.SAME_PLACE, ""
        return Finding.CONFLICT, ""
    if not (a.title and b.title):
        return Finding.UNPROVEN, "a title is missing"
    if pair.same_range and pair.own_first_page and not (a.meeting_abstract or b.meeting_abstract):
        return Finding.CONFLICT, "the titles differ"
    return _APART


def _on_one_page(pair: Evidence) -> _Ruling:
    if not pair.distinctive:
        # A column has the same heading, author and page in issue after issue.
        if pair.volume is False or pair.issue is False or (pair.years_apart and not pair.volume):
            return _APART
        if not pair.issue and (pair.years_apart or pair.other_end):
            return _APART
        if pair.authors is False or (pair.journal is False and not pair.authors):
            return _APART
        if not (pair.journal or pair.volume or pair.authors):
            return _UNKNOWN
    if pair.authors is False:
        long = pair.same_range and pair.a.length > _LONGEST_RUN_OF_LETTERS
        if not (long and pair.journal and pair.volume):
            return Finding.CONFLICT, "the authors differ"
    if not pair.years_fit and not (pair.volume and pair.journal):
        return Finding.CONFLICT, "the years differ"
    if pair.volume is False and (pair.years_apart != 0 or not pair.journal):
        return Finding.CONFLICT, "the volumes differ"
    if pair.journal is False and not (pair.volume or (pair.authors and pair.own_first_page)):
        return Finding.CONFLICT, "the journals differ"
    if not pair.own_first_page and not pair.volume:
        return _without_pages(pair)
    return Finding.SAME_PLACE, ""


def _without_pages(pair: Evidence) -> _Ruling:
    """One may be the other ahead of print, or as a database with fewer fields has it."""
    a, b = pair.a, pair.b
    if pair.issue is False or (pair.authors is False and not (pair.volume and pair.distinctive)):
        return _APART
    if not pair.years_fit:
        slow_to_print = pair.years_apart == 2 and pair.journal and pair.authors and pair.distinctive
        return (Finding.CONFLICT, "the years differ") if slow_to_print else _APART
    if pair.journal is False and not (pair.volume or pair.related_journal):
        if pair.years_apart or pair.title is Likeness.REWORDED or not pair.distinctive:
            return _APART
        return Finding.CONFLICT, "the journals differ"
    if not pair.distinctive and not pair.abstracts:
        if pair.title < Likeness.MISSPELT:
            return _APART
        if not pair.authors or (pair.years_apart and not pair.volume):
            return _UNKNOWN
        if not (pair.journal and pair.volume and pair.issue):
            return Finding.UNPROVEN, "so short a title may recur"
    if pair.title is Likeness.REWORDED:
        return (Finding.CONFLICT, "") if pair.authors or pair.abstracts else _APART
    if pair.authors is False:
        return Finding.CONFLICT, "the authors differ"
    if a.thesis_or_preprint != b.thesis_or_preprint:
        return Finding.CONFLICT, "only one is a thesis or preprint"
    if _abstract_and_paper(a, b):
        return Finding.CONFLICT, "only one is a conference abstract"
    if doubt := _too_little_known(pair):
        return Finding.UNPROVEN, doubt
    return Finding.SAME_TEXT, ""


def _too_little_known(pair: Evidence) -> str:
    """Nothing contradicts a merge. Say what is missing for one, if anything."""
    a, b = pair.a, pair.b
    same_year = not pair.years_apart
    if pair.abstracts is False and not (pair.volume and pair.issue):
        return "the abstracts differ"
    if pair.journal is False and not pair.volume:
        return "the journals may differ"
    if a.meeting_abstract != b.meeting_abstract:
        other = b if a.meeting_abstract else a
        if not (same_year and (pair.volume or other.length or (pair.journal and pair.abstracts))):
            return "only one is marked as a conference abstract"
    elif a.meeting_abstract and not same_year and not pair.volume:
        return "they may be from the meetings of two years"
    if pair.title is Likeness.SHORTENED:
        enough = pair.abstracts or (pair.authors and pair.journal and (pair.volume or same_year))
    elif pair.journal or pair.volume:
        enough = pair.authors or pair.abstracts or (pair.journal and pair.volume)
    else:
        same_lead = pair.years_apart == 0 and fields.first_authors(a, b)
        enough = same_lead or (same_year and pair.abstracts)
    return "" if enough else "too little else is known"
