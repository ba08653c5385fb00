"""Decisions and text as every deliverable words them."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from srdesk.engine.files import printable_line
from srdesk.engine.model import (
    DECIDERS,
    ROLE_NAMES,
    SCREENING,
    UNNAMED_PERSON,
    Citation,
    Decision,
    Outcome,
    Record,
    Vote,
    format_id,
    letters,
)

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

CHANGED_VOTE = "a reviewer changing their vote"
_LONGEST_KEY_NAME = 30
_AUTHORS_NAMED = 3


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def listed(items: list[str]) -> str:
    """'a', 'a and b', 'a, b and c'."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def decision_tag(decision: Decision, ongoing: bool = False) -> str:
    """'TA-Include', 'TA-Exclude-E3', 'FT-Ongoing'."""
    label = "Ongoing" if ongoing else decision.label.capitalize()
    tag = f"{decision.votes[0].stage.upper()}-{label}"
    return tag if decision.advances else f"{tag}-{decision.code}"


def voter_name(vote: Vote) -> str:
    if vote.by_model:
        return f"AI model {vote.voter}"
    return "a person" if vote.voter in ("", UNNAMED_PERSON) else vote.voter


def vote_label(vote: Vote) -> str:
    return vote.label if vote.advances else f"{vote.label} {vote.code}"


def describe_vote(vote: Vote) -> str:
    said = f"{ROLE_NAMES[vote.role]} ({voter_name(vote)}): {vote_label(vote)}"
    return f"{said}, {vote.why}" if vote.why else said


def decided_by(decision: Decision) -> str:
    """'A+B: both reviewers (Kim and AI model x)', or 'Kim (override)'."""
    names = listed(list(dict.fromkeys(map(voter_name, decision.votes))))
    lead = decision.votes[0]
    if lead.voter == decision.by or decision.by not in DECIDERS:
        return f"{names} ({ROLE_NAMES[lead.role][0].lower()}{ROLE_NAMES[lead.role][1:]})"
    if decision.by == "CONSENSUS":
        names = f"recorded by {names}"
    who = "all its reviewers" if len(decision.votes) > 2 else DECIDERS[decision.by]
    return f"{decision.by}: {who} ({names})"


def confirming(outcome: Outcome) -> list[Vote]:
    """People's votes that say the same as a decision which models alone had made."""
    decision = outcome.decision
    if not (outcome.read_by_person and decision and decision.by_automation):
        return []
    by_people = (vote for _, vote in outcome.counted_votes if not vote.by_model)
    return [vote for vote in by_people if not vote.stage.in_conflict(vote.label, decision.label)]


def settlement(outcome: Outcome) -> str:
    """How a conflict was settled, or nothing if it is none or is still open."""
    if outcome.settled_by_change:
        return CHANGED_VOTE
    decision = outcome.screened or outcome.decision
    if not (outcome.conflict and decision):
        return ""
    vote = decision.votes[0]
    if decision.by == "LIBERAL" and vote.role in (*SCREENING, "PILOT"):
        return "the liberal policy, under which one reviewer’s advance is enough"
    if vote.role == "CONSENSUS":
        return "consensus of the reviewers"
    if vote.by_model:
        return "AI adjudication"
    return "one of the reviewers alone" if outcome.vote_by(vote.voter) else "a third person"


def citation_key(record: Record) -> str:
    """'smith2019_R00012'."""
    cited = record.citation
    family = letters(cited.authors[0].split(",")[0]) if cited.authors else ""
    name = re.sub("[^a-z]", "", family)[:_LONGEST_KEY_NAME] or "record"
    return f"{name}{cited.year or ''}_{format_id(record.id)}"


def reference_text(cited: Citation) -> str:
    """'Okafor N, Lind E. Walking for low mood. J Mood. 2021;4(2):10-9. doi:10.5555/x'."""

    def short(name: str) -> str:
        family, _, given = name.partition(",")
        parts = re.findall(r"[^\W\d_]+", given)
        initials = (part if part.isupper() and len(part) < 4 else part[0] for part in parts)
        return f"{family} {''.join(initials)}".strip()

    names = [*map(short, cited.authors[:_AUTHORS_NAMED])]
    names += ["et al"] * (len(cited.authors) > _AUTHORS_NAMED)
    volume = cited.volume + (f"({cited.issue})" if cited.issue else "")
    place = ":".join(filter(None, (volume, cited.pages)))
    when = ";".join(filter(None, (str(cited.year or ""), place)))
    parts = filter(None, map(printable_line, (", ".join(names), cited.title, cited.journal, when)))
    ended = [part if part.endswith((".", "?", "!")) else f"{part}." for part in parts]
    identifier = f"doi:{cited.doi}" if cited.doi else cited.pmid and f"PMID {cited.pmid}"
    return " ".join(filter(None, (*ended, identifier)))
