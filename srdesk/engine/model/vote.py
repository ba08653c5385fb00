"""Votes, whoever casts them, and the decisions derived from them."""

from typing import Literal, NamedTuple

from srdesk.engine.model.stage import Stage
from srdesk.engine.model.text import same_person

Label = Literal["include", "unclear", "exclude"]
Role = Literal["A", "B", "TEAM", "ADJ", "CONSENSUS", "QC", "PILOT", "VERIFY", "CHECK", "OVERRIDE"]

LABELS: tuple[Label, ...] = ("include", "unclear", "exclude")
PAIR: tuple[Role, ...] = ("A", "B")
# A team member's vote has no seat of its own. It counts in whichever is free, or beside both.
SCREENING: tuple[Role, ...] = ("A", "B", "TEAM")
SEATS: tuple[Role, ...] = ("A", "B", "ADJ")
ADVANCE_CODES: dict[Label, str] = {"include": "INC", "unclear": "UNC"}
ROLE_NAMES: dict[Role, str] = {
    "A": "Reviewer A",
    "B": "Reviewer B",
    "TEAM": "Team member",
    "ADJ": "Adjudicator",
    "CONSENSUS": "Consensus",
    "QC": "Recheck reviewer",
    "PILOT": "Pilot label",
    "VERIFY": "Human verification",
    "CHECK": "Check",
    "OVERRIDE": "Override",
}
DECIDERS = {
    "A+B": "both reviewers",
    "AI": "one AI reviewer alone",
    "ADJ": "the adjudicator",
    "CONSENSUS": "consensus of the reviewers",
    "LIBERAL": "one reviewer, under the liberal policy",
    "QC": "the recheck",
}
UNNAMED_PERSON = "HUMAN"


class Verdict(NamedTuple):
    """What a voter says of one record."""

    label: Label
    code: str
    why: str = ""
    quote: str = ""
    page: int | None = None
    section: str = ""


class Vote(NamedTuple):
    stage: Stage
    revision: int
    role: Role
    record: int  # its ID when the vote was cast
    source: int  # whose text was judged: the vote follows it through merges and splits
    saw_abstract: bool
    voter: str  # a person's name, or the model that answered
    by_model: bool
    label: Label
    code: str
    why: str = ""
    quote: str = ""
    page: int | None = None
    section: str = ""
    call: int | None = None  # the model call that gave it
    withdraws: int | None = None  # set on an undo: the vote that no longer stands
    id: int = 0  # these two are given by the store
    entry: int = 0

    @property
    def advances(self) -> bool:
        return self.label != "exclude"

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.label, self.code, self.why, self.quote, self.page, self.section)

    @property
    def asked_at(self) -> int:
        """The ledger entry as of which the voter saw the record."""
        return self.call or self.entry

    @property
    def survives_amendments(self) -> bool:
        """People's own word on a record outlives the rules that it was given under."""
        advance_in_check = self.role in ("QC", "VERIFY", "CHECK") and self.advances
        return self.role in ("PILOT", "OVERRIDE") or (advance_in_check and not self.by_model)


def is_by(vote: Vote, person: str) -> bool:
    return not vote.by_model and same_person(vote.voter, person)


class Decision(NamedTuple):
    by: str  # "A+B", "AI", "ADJ", "CONSENSUS", "LIBERAL", "QC", or a person's name
    votes: tuple[Vote, ...]  # those that decided it; the first gives label, code and reason

    @property
    def label(self) -> Label:
        return self.votes[0].label

    @property
    def code(self) -> str:
        return self.votes[0].code

    @property
    def why(self) -> str:
        return self.votes[0].why

    @property
    def advances(self) -> bool:
        return self.votes[0].label != "exclude"

    @property
    def by_automation(self) -> bool:
        return all(vote.by_model for vote in self.votes)
