"""A protocol before it is confirmed, and what stands in the way."""

import re
from dataclasses import dataclass
from typing import Self

from srdesk.engine.errors import UserError
from srdesk.engine.model import ADVANCE_CODES, TA, Config, Stage
from srdesk.engine.protocols.near_miss import NearMiss

MIN_CHARACTERS = 200
ADVISED_WORDS = 1_500
ADVISED_CODES = 8
_PROPOSED = re.compile(r"\[\s*proposed\s*\]", re.IGNORECASE)


class Remark(str):
    """A sentence about a draft, which knows the field of the form that it is about."""

    field: str

    def __new__(cls, field: str, text: str) -> Self:
        made = super().__new__(cls, text)
        made.field = field
        return made


@dataclass(frozen=True)
class Draft:
    text: str
    config: Config
    stage: Stage


def blockers(draft: Draft) -> list[Remark]:
    found = []
    if (length := len(draft.text.strip())) < MIN_CHARACTERS:
        said = (
            f"The protocol has {length} characters and needs at least {MIN_CHARACTERS}. "
            "Write out the question and the criteria."
        )
        found.append(Remark("criteria", said))
    for line in filter(_PROPOSED.search, draft.text.splitlines()):
        said = f"Accept or remove the proposed criterion “{line.strip()[:120]}”."
        found.append(Remark("criteria", said))
    known = {*ADVANCE_CODES.values(), *(code.code for code in draft.config.codes(draft.stage))}
    for number, case in enumerate(draft.config.boundary_cases if draft.stage is TA else (), 1):
        if case.code not in known:
            said = (
                f"Boundary case {number} expects the code {case.code}, which the protocol does "
                "not have. Choose another."
            )
            found.append(Remark("cases", said))
    try:
        NearMiss(draft.config.qc.near_miss)
    except UserError as error:
        found.append(Remark("groups", str(error)))
    return found


def advice(draft: Draft) -> list[Remark]:
    """What is worth another thought, but blocks nothing."""
    found = []
    config = draft.config
    if (words := len(draft.text.split())) > ADVISED_WORDS:
        said = (
            f"The protocol has {words:,} words, and every call to a model pays for them. "
            f"Aim for {ADVISED_WORDS:,} or fewer."
        )
        found.append(Remark("criteria", said))
    if (codes := len(config.codes(draft.stage))) > ADVISED_CODES:
        said = (
            f"There are {codes} exclusion codes. Reviewers agree better with "
            f"{ADVISED_CODES} or fewer."
        )
        found.append(Remark("codes", said))
    if not 2 <= len(config.core_criteria) <= 3:
        said = "Name two core criteria, rarely three: they decide when a record is unclear."
        found.append(Remark("core_criteria", said))
    if draft.stage is TA and len(config.seeds) < 3:
        said = "Give 3 to 5 seed studies: they test both the search and the protocol."
        found.append(Remark("seeds", said))
    return found
