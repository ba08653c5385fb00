"""What must hold after every action, written from the method and not from the engine's code.

It imports nothing of srdesk. It is told what was done, and shown plain copies of what came of it.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

KEPT = {"ta": ("include", "unclear"), "ft": ("include",)}
REVIEWERS = ("A", "B", "TEAM")


class Word(NamedTuple):
    """A person's vote that counts."""

    id: int
    person: str
    role: str
    label: str
    row: int


class Seen(NamedTuple):
    """One record at one stage."""

    rows: frozenset
    label: str | None
    code: str | None
    words: frozenset


@dataclass
class Act:
    """What an action was, as far as the method cares."""

    stage: str = "ta"
    person: str = ""
    against: frozenset = frozenset()  # rows on which a person here spoke against the study
    spoke_on: frozenset = frozenset()  # rows on which somebody's word may replace an earlier one
    from_elsewhere: bool = False  # by a packet or another tool
    takes_back: bool = False
    regrouped: frozenset = frozenset()  # rows of records that were merged or split
    refiled: frozenset = frozenset()  # rows whose PDF was replaced or removed
    sends_back: object = None  # of an amendment: "all", or a set of codes and "advanced"
    keeps_peoples_votes: bool = False
    moves_no_decision: bool = False


@dataclass
class Oracle:
    before: dict = field(default_factory=lambda: {"ta": [], "ft": []})
    at_stake: dict = field(default_factory=lambda: {"ta": set(), "ft": set()})
    advanced_on: dict = field(default_factory=lambda: {"ta": set(), "ft": set()})

    def check(self, act, after):
        for stage in KEPT:
            self.no_study_left_quietly(act, stage, after[stage])
            self.no_word_was_dropped(act, stage, after[stage])
            if act.moves_no_decision:
                assert decided(self.before[stage]) <= decided(after[stage]), "a decision moved"
        self.before = after

    def no_study_left_quietly(self, act, stage, after):
        at_stake = self.at_stake[stage]
        if stage == act.stage:
            at_stake -= act.against
        if stage == act.stage == "ta" and act.sends_back:
            read_in_full = rows_of(r for r in self.before["ft"] if r.label in KEPT["ta"])
            read_in_full |= self.at_stake["ft"]
            at_stake -= rows_of(
                record
                for record in self.before["ta"]
                if record.label in KEPT["ta"]
                and is_sent_back(record, act)
                and not record.rows & read_in_full
                and all(word.label == "exclude" for word in record.words)
            )
        for record in after:
            never_judged = not record.label and not record.rows & self.advanced_on[stage]
            if record.rows & act.regrouped and never_judged:
                at_stake -= record.rows
            if record.label in KEPT[stage]:
                at_stake |= record.rows
            elif record.rows & at_stake:
                assert record.label != "exclude", f"rows {set(record.rows)} left at {stage}"

    def no_word_was_dropped(self, act, stage, after):
        counting = {word.id for record in after for word in record.words}
        for record in self.before[stage]:
            for word in (each for each in record.words if each.id not in counting):
                (now,) = (each for each in after if word.row in each.rows)
                assert may_drop(act, stage, record, word, now), f"{word} stopped counting"


def may_drop(act, stage, record, word, now):
    # Two people's words can meet in one seat. Then an advance may not give way to an exclusion.
    harmless = word.label == "exclude" or now.label != "exclude"
    if record.rows & act.regrouped:
        # One person counts once, so of their two advances on duplicates only one can stay.
        own = [each for each in now.words if each.person == word.person and each.role in REVIEWERS]
        harmless |= word.role in REVIEWERS and any(each.label != "exclude" for each in own)
        return harmless or any(each.role in ("OVERRIDE", "CHECK") for each in now.words)
    # A reviewer counts once on a merged record. Their other vote on it may take the place of this
    # one if it says the same, or if it is the later and a last word decides the record anyway.
    if len(record.rows) > 1 and word.role in REVIEWERS:
        closed = any(each.role in ("OVERRIDE", "CHECK") for each in record.words & now.words)
        own = (each for each in now.words if each.person == word.person and each.role in REVIEWERS)
        if any(each.label == word.label or (closed and each.id > word.id) for each in own):
            return True
    if stage == "ft" and record.rows & act.refiled:
        return True
    if record.rows & act.spoke_on and (stage == act.stage or act.from_elsewhere):
        shared_role = word.role not in REVIEWERS
        # Where one part of a merged record loses its decision, the other part's votes speak for it.
        gives_way = act.from_elsewhere or (act.takes_back and len(record.rows) > 1)
        return word.person == act.person or shared_role or (gives_way and harmless)
    if stage == act.stage and act.sends_back and not act.keeps_peoples_votes:
        rescue = word.role in ("QC", "VERIFY", "CHECK") and word.label != "exclude"
        return is_sent_back(record, act) and not rescue and word.role not in ("PILOT", "OVERRIDE")
    return False


def is_sent_back(record, act):
    if act.sends_back == "all" or record.label is None:
        return act.sends_back == "all"
    if record.code == "NO-REASON":
        return bool(set(act.sends_back) - {"advanced"})
    return (record.code if record.label == "exclude" else "advanced") in act.sends_back


def rows_of(records):
    return {row for record in records for row in record.rows}


def decided(records):
    return {(record.rows, record.label) for record in records if record.label}
