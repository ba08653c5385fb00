"""A confirmed protocol, and what an amendment sends back to be screened again."""

from typing import Literal

from srdesk.engine.errors import UserError
from srdesk.engine.model.config import Code, Config
from srdesk.engine.model.entries import Fact, Value
from srdesk.engine.model.stage import Stage
from srdesk.engine.model.vote import ADVANCE_CODES, Decision, Label, Role, Verdict

# "rules" and "reviewers" start a revision; "settings" does not.
Change = Literal["first", "rules", "reviewers", "settings"]

# The code of a person's exclusion of an abstract, where the team has chosen to give no reason.
NO_REASON = "NO-REASON"


class Rescreen(Value):
    """The records that an amendment sends back. All other votes carry over."""

    everything: bool = False
    advanced: bool = False
    codes: frozenset[str] = frozenset()  # those excluded under one of these
    keep_peoples_votes: bool = False  # only the models read them again

    def sends_back(self, decision: Decision | None) -> bool:
        if self.everything or decision is None:
            return self.everything
        if decision.advances:
            return self.advanced
        # Any of the codes may have been the reason that was not given.
        return decision.code in self.codes or (decision.code == NO_REASON and bool(self.codes))


class SentBackLate(Fact):
    """What an amendment would also have sent back, had a packet's votes been there."""

    KIND = "sent_back_late"
    stage: Stage
    revision: int
    sources: frozenset[int]
    again: int = 0  # records that lose a vote by it
    half_screened: int = 0  # of those, the ones that were counted as keeping theirs
    voided: dict[str, int] = {}  # noqa: RUF012  # by person


class Protocol(Fact):
    """One confirmation of a stage's protocol. The latest is the one in force."""

    KIND = "protocol_confirmed"

    stage: Stage
    revision: int
    change: Change
    text: str
    config: Config
    reason: str = ""
    # Pinned when the revision starts, so that no later edit or update changes what a model sees.
    reviewer_text: str
    models: dict[Role, str]
    prompts: dict[str, str]
    rescreen: Rescreen | None = None  # of an amendment
    sent_back: frozenset[int] = frozenset()  # the sources that it names, unless it names everything
    carried: frozenset[int] = frozenset()  # in format 1 instead: the records whose votes carry over

    @property
    def amends(self) -> bool:
        return self.change in ("rules", "reviewers")

    @property
    def codes(self) -> tuple[Code, ...]:
        return self.config.codes(self.stage)

    def model_sits(self, role: Role) -> bool:
        return self.config.model_sits(self.stage, role)

    def person_in(self, role: Role) -> str:
        return self.config.person_in(self.stage, role)

    @property
    def team(self) -> tuple[str, ...]:
        return self.config.team_at(self.stage)

    @property
    def single_screening(self) -> bool:
        return self.config.seat(self.stage, "B") is None

    @property
    def model_alone(self) -> bool:
        return self.single_screening and self.model_sits("A")

    @property
    def models_screen(self) -> bool:
        return self.model_sits("A") or self.model_sits("B")

    @property
    def asks_likelihood(self) -> bool:
        """Prompts that were pinned before there were close calls do not."""
        return '"p":' in self.prompts.get("rules", "")

    @property
    def needs_reason(self) -> bool:
        return self.stage.reads_reports or self.config.abstracts_need_reason

    def needs_note(self, verdict: Verdict) -> bool:
        """The catch-all alone says nothing. Files of labels and other tools are not held to it."""
        bare = self.needs_reason and not verdict.why.strip()
        return bare and any(each.is_catch_all for each in self.codes if each.code == verdict.code)

    def code_name(self, code: str) -> str:
        """'E3 concept'. A code that an amendment removed stands for itself."""
        return next((f"{code} {known.name}" for known in self.codes if known.code == code), code)

    def persons_code(self, label: Label, code: str) -> str:
        """As `checked_code`, but the team may have chosen to give no reason."""
        bare = label == "exclude" and code.strip().upper() in ("", NO_REASON)
        return NO_REASON if bare and not self.needs_reason else self.checked_code(label, code)

    def checked_code(self, label: Label, code: str) -> str:
        """The code as the protocol spells it, if it goes with the label."""
        code = code.strip().upper()
        if label in ADVANCE_CODES:
            if code not in ("", ADVANCE_CODES[label]):
                raise UserError(f"{label} goes with code {ADVANCE_CODES[label]}, not “{code}”")
            return ADVANCE_CODES[label]
        names = [known.code for known in self.codes]
        if code not in names:
            given = f", not “{code}”" if code else ""
            raise UserError(f"exclude needs one of the codes {', '.join(names)}{given}")
        return code
