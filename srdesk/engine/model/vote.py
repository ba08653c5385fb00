"""Votes, whoever casts them, and the decisions derived from them."""

from typing import Literal, NamedTuple

from srdesk.engine.model.record import Record
from srdesk.engine.model.stage import Stage

Label = Literal["include", "unclear", "exclude"]
Role = Literal["A", "B", "ADJ", "QC", "PILOT", "VERIFY", "OVERRIDE"]

LABELS: tuple[Label, ...] = ("include", "unclear", "exclude")
PAIR: tuple[Role, ...] = ("A", "B")
SEATS: tuple[Role, ...] = ("A", "B", "ADJ")
ADVANCE_CODES: dict[Label, str] = {"include": "INC", "unclear": "UNC"}
ROLE_NAMES: dict[Role, str] = {
    "A": "Reviewer A",
    "B": "Reviewer B",
    "ADJ": "Adjudicator",
    "QC": "QC reviewer",
    "PILOT": "Pilot label",
    "VERIFY": "Verification",
    "OVERRIDE": "Override",
}
DECIDERS = {
    "A+B": "both reviewers",
    "ADJ": "the adjudicator",
    "LIBERAL": "one reviewer, under the liberal policy",
    "QC": "the QC reviewer",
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


def vote_on(
    record: Record,
    verdict: Verdict,
    *,
    stage: Stage,
    revision: int,
    role: Role,
    voter: str,
    by_model: bool,
    call: int | None = None,
) -> Vote:
    """Bind a verdict to the text that the voter was shown."""
    saw_abstract = bool(record.citation.abstract)
    bound = (stage, revision, role, record.id, record.lead_source, saw_abstract, voter, by_model)
    return Vote(*bound, *verdict, call)


class Decision(NamedTuple):
    by: str  # "A+B", "ADJ", "LIBERAL", "QC", or a person's name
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
