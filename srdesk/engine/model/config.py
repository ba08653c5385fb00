"""A protocol's settings, in the shape of `screening_config.json`."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from srdesk.engine.model.entries import Value
from srdesk.engine.model.stage import FT, STAGES, SeatName, Stage
from srdesk.engine.model.text import same_person
from srdesk.engine.model.vote import ADVANCE_CODES, PAIR, Role

_CATCH_ALL = re.compile(
    r"(any )?(an)?others?( exclusion)?( reasons?)?\s*($|[(,.:;])", re.IGNORECASE
)

Provider = Literal["claude", "claude-batch", "openai"]


QUALITY_PROFILE: dict[SeatName, str] = dict.fromkeys(("ADJ", "QC", "FTA", "FTB", "FTADJ"), "opus")
SMALLEST_RECHECK = 20
CODE_PATTERN = r"^[A-Z][A-Z0-9_-]{0,9}$"


def _text_or_number(value: object) -> object:
    return "" if value is None else str(value) if type(value) is int else value


Text = Annotated[str, StringConstraints(strip_whitespace=True), BeforeValidator(_text_or_number)]
FilledText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Section(Value):
    @model_validator(mode="before")
    @classmethod
    def _drop_comments(cls, given: object) -> object:
        """JSON has no comments, so people write keys such as "_note"."""
        if isinstance(given, dict):
            return {key: value for key, value in given.items() if not str(key).startswith("_")}
        return given


class Code(Section):
    code: Annotated[str, StringConstraints(pattern=CODE_PATTERN)]
    short: Text = ""
    label: FilledText

    @property
    def name(self) -> str:
        return self.short or self.label

    @property
    def is_catch_all(self) -> bool:
        """Named "other" or "any other reason", but not "other language"."""
        return any(_CATCH_ALL.match(each.strip()) for each in (self.code, self.name))


def _usable_codes(codes: tuple[Code, ...]) -> tuple[Code, ...]:
    names = [code.code for code in codes]
    if not names:
        raise ValueError("give at least one exclusion code")
    for name in names:
        if name in ADVANCE_CODES.values():
            raise ValueError(f"{name} is reserved for records that advance")
        if names.count(name) > 1:
            raise ValueError(f"{name} is listed twice")
    return codes


Codes = Annotated[tuple[Code, ...], AfterValidator(_usable_codes)]

DEFAULT_CODES = tuple(
    Code(code=code, short=short, label=label)
    for code, short, label in (
        ("E1", "publication type", "Ineligible publication type"),
        ("E2", "population", "Ineligible population"),
        ("E3", "intervention", "Ineligible intervention"),
        ("E4", "comparator", "Ineligible comparator"),
        ("E5", "outcome", "No eligible outcome"),
        ("E6", "design", "Ineligible study design"),
        ("E9", "other", "Other reason"),
    )
)


class Personas(Section):
    A: FilledText = "You are reviewer A, an experienced researcher in the field of this review."
    B: FilledText = "You are reviewer B, a methodologist who specialises in evidence synthesis."


class Seed(Section):
    label: Text = ""
    doi: Text = ""
    pmid: Text = ""
    title: Text = ""
    found_in: Text = ""  # how the team knows of it

    @model_validator(mode="after")
    def _findable(self) -> Self:
        if not (self.doi or self.pmid or self.title):
            raise ValueError("a seed study needs a DOI, a PMID or a title")
        return self

    @property
    def name(self) -> str:
        return self.label or self.title or self.doi or f"PMID {self.pmid}"


class BoundaryCase(Section):
    """A made-up record, and the code that the rules should give it. No reviewer is told that."""

    title: FilledText
    abstract: Text = ""
    code: Annotated[str, StringConstraints(pattern=CODE_PATTERN)]


class Seat(Section):
    """A named person, or else a model and the way to reach it."""

    person: Text = ""
    provider: Provider = "claude"
    endpoint: Text = ""


def _usable_team(names: tuple[str, ...]) -> tuple[str, ...]:
    if len(names) == 1:
        raise ValueError("a team needs at least two people")
    for place, name in enumerate(names):
        if any(same_person(name, other) for other in names[:place]):
            raise ValueError(f"{name} is listed twice")
    return tuple(" ".join(name.split()) for name in names)


class QcSettings(Section):
    near_miss: dict[str, tuple[FilledText, ...]] = Field(default_factory=dict)
    random_exclusion_sample: Annotated[int, Field(ge=SMALLEST_RECHECK, strict=True)] = 100
    random_seed: Annotated[int, Field(strict=True)] = 2026
    policy: Literal["advance", "flag"] = "advance"
    close_calls_from: Annotated[int, Field(ge=0, le=100, strict=True)] = 1


class Batching(Section):
    max_records: Annotated[int, Field(ge=1, le=200, strict=True)] = 20
    max_chars: Annotated[int, Field(ge=1, strict=True)] = 90_000
    wrap: Any = Field(default=None, exclude=True)


class DedupSettings(Section):
    doi_title_guard: bool = True


class Config(Section):
    review_title: Text = ""
    exclusion_codes: Codes = DEFAULT_CODES
    ft_exclusion_codes: Annotated[Codes | None, BeforeValidator(lambda codes: codes or None)] = None
    core_criteria: tuple[FilledText, ...] = ()
    personas: Personas = Personas()
    conflict_policy: Literal["adjudicate", "liberal"] = "adjudicate"
    qc: QcSettings = QcSettings()
    seeds: tuple[Seed, ...] = ()
    boundary_cases: tuple[BoundaryCase, ...] = ()
    languages_allowed: tuple[FilledText, ...] = ()
    abstracts_need_reason: bool = True  # from people; a model always gives one
    expected_unclear_percent: Annotated[int, Field(ge=0, le=100, strict=True)] | None = None
    models: dict[SeatName, Text] = Field(default_factory=dict)
    seats: dict[SeatName, Seat | None] = Field(default_factory=dict)  # None: nobody sits there
    team: Annotated[tuple[FilledText, ...], AfterValidator(_usable_team)] = ()
    model_labels: dict[str, Text] = Field(default_factory=dict)
    batching: Batching = Batching()
    dedup: DedupSettings = DedupSettings()
    # Settings of the sr-screener scripts that have no meaning here.
    agent_type: Any = Field(default=None, exclude=True)
    read_limit: Any = Field(default=None, exclude=True)
    grep_after: Any = Field(default=None, exclude=True)

    @model_validator(mode="after")
    def _seats_can_decide(self) -> Self:
        for name, seat in self.seats.items():
            if seat is None and name not in ("B", "FTB"):
                raise ValueError(f"seats.{name}: only reviewer B's seat can be left empty")
        for stage in STAGES:
            names = stage.seats
            first, second = self.person_in(stage, "A"), self.person_in(stage, "B")
            if self.seat(stage, "B") is None and not first and stage.reads_reports:
                raise ValueError(f"seats.{names['A']}: only a person may assess reports alone")
            if first and same_person(first, second):
                raise ValueError(f"seats.{names['B']}: one person cannot be both reviewers")
        return self

    def codes(self, stage: Stage) -> tuple[Code, ...]:
        return (self.ft_exclusion_codes if stage is FT else None) or self.exclusion_codes

    def team_at(self, stage: Stage) -> tuple[str, ...]:
        """The people who fill seats A and B together, unless a later stage names its own."""
        own = stage.earlier and any(stage.seats[role] in self.seats for role in PAIR)
        return () if own else self.team

    def _team_sits(self, stage: Stage, role: Role) -> bool:
        return bool(self.team and role in PAIR and self.team_at(stage))

    def seat(self, stage: Stage, role: Role) -> Seat | None:
        if self._team_sits(stage, role):
            return (self.seats.get(stage.seats[role]) or Seat()).model_copy(update={"person": ""})
        name = stage.seats.get(role)
        return self.seats.get(name, Seat()) if name else None

    def person_in(self, stage: Stage, role: Role) -> str:
        seat = self.seat(stage, role)
        return seat.person if seat else ""

    def model_sits(self, stage: Stage, role: Role) -> bool:
        seat = self.seat(stage, role)
        return seat is not None and not (seat.person or self._team_sits(stage, role))
