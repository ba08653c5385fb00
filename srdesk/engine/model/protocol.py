"""A confirmed protocol, and which earlier votes still count under it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from srdesk.engine.errors import UserError
from srdesk.engine.model.config import Code, Config
from srdesk.engine.model.entries import Fact
from srdesk.engine.model.stage import Stage
from srdesk.engine.model.vote import ADVANCE_CODES, Label, Role, Vote

# "rules" and "reviewers" start a revision; "settings" does not.
Change = Literal["first", "rules", "reviewers", "settings"]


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
    carried: frozenset[int] = frozenset()  # records whose votes carry over from the last revision

    @property
    def codes(self) -> tuple[Code, ...]:
        return self.config.codes(self.stage)

    def model_sits(self, role: Role) -> bool:
        return self.config.model_sits(self.stage, role)

    def person_in(self, role: Role) -> str:
        return self.config.person_in(self.stage, role)

    @property
    def single_screening(self) -> bool:
        return self.config.seat(self.stage, "B") is None

    @property
    def models_screen(self) -> bool:
        return self.model_sits("A") or self.model_sits("B")

    def code_name(self, code: str) -> str:
        """'E3 concept'. A code that an amendment removed stands for itself."""
        return next((f"{code} {known.name}" for known in self.codes if known.code == code), code)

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


@dataclass(frozen=True)
class Policy:
    """All that settling needs to know of a stage's protocol history."""

    stage: Stage
    revision: int
    code_order: tuple[str, ...]
    liberal: bool = False
    qc_only_flags: bool = False
    single_screening: bool = False
    person_a: str = ""
    person_b: str = ""
    # For each revision after the first: whether the rules changed, and what carried into it.
    amendments: tuple[tuple[bool, frozenset[int]], ...] = ()

    @classmethod
    def of(cls, history: Sequence[Protocol]) -> "Policy":
        now = history[-1]
        return cls(
            stage=now.stage,
            revision=now.revision,
            code_order=tuple(code.code for code in now.codes),
            liberal=now.stage.may_be_liberal and now.config.conflict_policy == "liberal",
            qc_only_flags=now.config.qc.policy == "flag",
            single_screening=now.single_screening,
            person_a=now.person_in("A"),
            person_b=now.person_in("B"),
            amendments=tuple(
                (each.change == "rules", each.carried)
                for each in history
                if each.change in ("rules", "reviewers")
            ),
        )

    def is_current(self, vote: Vote) -> bool:
        """Whether a vote was cast under this revision, or carried through every one since."""
        return vote.revision == self.revision or all(
            vote.record in carried or not (rules_changed or vote.by_model)
            for rules_changed, carried in self.amendments[vote.revision - 1 :]
        )

    def code_rank(self, code: str) -> int:
        return self.code_order.index(code) if code in self.code_order else len(self.code_order)
