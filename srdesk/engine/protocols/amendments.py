"""What differs between two versions of a protocol, and the log of all of them."""

from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from srdesk.engine.files import markdown_text
from srdesk.engine.model import (
    ROLE_NAMES,
    Change,
    Fact,
    Ledger,
    Protocol,
    SentBackLate,
    Stage,
    counted,
)
from srdesk.engine.protocols.form import lines_of
from srdesk.engine.protocols.near_miss import words_behind

CHANGE_NAMES: dict[Change, str] = {
    "first": "First confirmed",
    "rules": "Rules amended",
    "reviewers": "Reviewers changed",
    "settings": "Settings changed",
}


class RescreenChosen(Fact):
    """Which of the decided records an amendment sent back to be screened."""

    KIND = "rescreen_chosen"

    stage: Stage
    revision: int
    everything: bool
    advanced: bool
    codes: tuple[str, ...]
    again: int
    carried: int
    carried_undecided: int = 0  # half-screened records that keep their votes
    voided: dict[str, int] = {}  # noqa: RUF012  # by person, the votes that no longer count

    def with_late(self, late: SentBackLate) -> "RescreenChosen":
        """With what it sent back only when a packet returned."""
        counts = {
            "again": self.again + late.again,
            "carried_undecided": max(0, self.carried_undecided - late.half_screened),
            "voided": Counter(self.voided) + Counter(late.voided),
        }
        return self.model_copy(update=counts)


class Difference(NamedTuple):
    kind: Literal["added", "removed"]
    line: str


class LogEntry(NamedTuple):
    protocol: Protocol
    date: str
    by: str
    differences: list[Difference]
    rescreen: RescreenChosen | None

    @property
    def consequence(self) -> str:
        if self.rescreen is None:
            return "No vote was affected." if self.protocol.change == "settings" else ""
        again = counted(self.rescreen.again, "decided record")
        return f"{again} to screen again; {self.rescreen.carried:,} carried over."


def differences(old: Protocol, new: Protocol) -> list[Difference]:
    found = _changed_lines(lines_of(old.text), lines_of(new.text))
    found += _changed_lines(list(_settings(old)), list(_settings(new)))
    if old.prompts != new.prompts:
        found.append(Difference("added", "Newer standing instructions to the AI reviewers"))
    return found


def _changed_lines(old: list[str], new: list[str]) -> list[Difference]:
    found = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            found += [Difference("removed", line) for line in old[start:end]]
            found += [Difference("added", line) for line in new[new_start:new_end]]
    return found


def _settings(protocol: Protocol) -> Iterable[str]:
    """Each setting as a line that a person can read."""
    config, qc = protocol.config, protocol.config.qc
    named = {
        "Title": config.review_title,
        "Core criteria": "; ".join(config.core_criteria),
        "Order of the reasons": ", ".join(code.code for code in protocol.codes),
        **{f"Reason {c.code}": ": ".join(filter(None, (c.short, c.label))) for c in protocol.codes},
        "Persona A": config.personas.A,
        "Persona B": config.personas.B,
        **{f"Model for {ROLE_NAMES[role]}": model for role, model in protocol.models.items()},
        **{
            f"Seat of {ROLE_NAMES[role]}": " ".join(
                filter(None, (seat.person or seat.provider, seat.endpoint))
            )
            for role in protocol.stage.seats
            if (seat := config.seat(protocol.stage, role))
            and (seat.person or protocol.model_sits(role))
        },
        "Team": ", ".join(protocol.team),
        "Conflicts": config.conflict_policy,
        "Reasons at title/abstract": "" if protocol.needs_reason else "optional for people",
        "What the recheck does": qc.policy,
        "Close calls from a likelihood of": str(qc.close_calls_from),
        "Random recheck": f"{qc.random_exclusion_sample} exclusions, seeded with {qc.random_seed}",
        **{
            f"Recheck word group {name}": ", ".join(words_behind(each) or each for each in patterns)
            for name, patterns in qc.near_miss.items()
        },
        "Languages not flagged": ", ".join(config.languages_allowed),
        "Expected unclear, in percent": config.expected_unclear_percent,
        "Records in a call": config.batching.max_records,
        "Characters in a call": config.batching.max_chars,
    }
    yield from (f"{name}: {value}" for name, value in named.items() if value not in ("", None))
    for seed in config.seeds:
        yield f"Seed study: {'; '.join(value for _, value in seed if value)}"
    for case in config.boundary_cases:
        yield f"Boundary case ({case.code}): {case.title} {case.abstract}"


def amendment_log(ledger: Ledger, stage: Stage) -> list[LogEntry]:
    """Oldest first."""
    chosen = {c.revision: c for c in ledger.log.facts(RescreenChosen) if c.stage == stage}
    for late in ledger.log.facts(SentBackLate):
        if late.stage is stage:
            chosen[late.revision] = chosen[late.revision].with_late(late)
    log: list[LogEntry] = []
    for logged in ledger.log.logged(Protocol):
        protocol = logged.fact
        if protocol.stage == stage:
            changed = differences(log[-1].protocol, protocol) if log else []
            rescreen = None if protocol.change == "settings" else chosen.get(protocol.revision)
            log.append(
                LogEntry(protocol, logged.entry.at[:10], logged.entry.actor, changed, rescreen)
            )
    return log


def log_text(log: Iterable[LogEntry]) -> str:
    parts = ["# Amendment log"]
    for entry in log:
        protocol = entry.protocol
        parts += [
            f"## Settings changed within revision {protocol.revision}"
            if protocol.change == "settings"
            else f"## Revision {protocol.revision}: {CHANGE_NAMES[protocol.change].lower()}",
            f"Confirmed by {markdown_text(entry.by)} on {entry.date}. {entry.consequence}".strip(),
            f"Reason: {markdown_text(protocol.reason)}" if protocol.reason else "",
            "\n".join(
                f"- {kind.capitalize()}: {markdown_text(line)}" for kind, line in entry.differences
            ),
        ]
    return "\n\n".join(filter(None, parts)) + "\n"
