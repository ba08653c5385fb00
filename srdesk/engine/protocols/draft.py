"""A protocol before it is confirmed, and what stands in the way."""

import re
from dataclasses import dataclass

from srdesk.engine.errors import UserError
from srdesk.engine.model import ADVANCE_CODES, TA, Config, Stage
from srdesk.engine.protocols.near_miss import NearMiss

MIN_CHARACTERS = 200
ADVISED_WORDS = 1_500
ADVISED_CODES = 8
_PROPOSED = re.compile(r"\[\s*proposed\s*\]", re.IGNORECASE)


@dataclass(frozen=True)
class Draft:
    text: str
    config: Config
    stage: Stage


def blockers(draft: Draft) -> list[str]:
    found = []
    if (length := len(draft.text.strip())) < MIN_CHARACTERS:
        found.append(
            f"The protocol has {length} characters and needs at least {MIN_CHARACTERS}. "
            "Write out the question and the criteria."
        )
    proposed = [line.strip() for line in draft.text.splitlines() if _PROPOSED.search(line)]
    found += [f"Accept or remove the proposed criterion “{line[:120]}”." for line in proposed]
    known = {*ADVANCE_CODES.values(), *(code.code for code in draft.config.codes(draft.stage))}
    for number, case in enumerate(draft.config.boundary_cases if draft.stage is TA else (), 1):
        if case.code not in known:
            found.append(
                f"Boundary case {number} expects the code {case.code}, which the protocol does "
                "not have. Choose another."
            )
    try:
        NearMiss(draft.config.qc.near_miss)
    except UserError as error:
        found.append(str(error))
    return found


def advice(draft: Draft) -> list[str]:
    """What is worth another thought, but blocks nothing."""
    found = []
    config = draft.config
    if (words := len(draft.text.split())) > ADVISED_WORDS:
        found.append(
            f"The protocol has {words:,} words, and every call to a model pays for them. "
            f"Aim for {ADVISED_WORDS:,} or fewer."
        )
    if (codes := len(config.codes(draft.stage))) > ADVISED_CODES:
        found.append(
            f"There are {codes} exclusion codes. Reviewers agree better with "
            f"{ADVISED_CODES} or fewer."
        )
    if not 2 <= len(config.core_criteria) <= 3:
        found.append("Name two core criteria, rarely three: they decide when a record is unclear.")
    if draft.stage is TA and len(config.seeds) < 3:
        found.append("Give 3 to 5 seed studies: they test both the search and the protocol.")
    return found
