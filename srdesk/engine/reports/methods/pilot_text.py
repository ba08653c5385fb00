"""How the AI reviewers were tested before they screened, or why they were not."""

from math import floor

from srdesk.engine.model import (
    TA,
    GateOverridden,
    PilotCompleted,
    PilotDrawn,
    PilotRelabelled,
    counted,
)
from srdesk.engine.quality import (
    Origin,
    Pilot,
    find_seeds,
    pilot_results,
    read_pilot,
    untested_models,
)
from srdesk.engine.reports.methods.method_facts import (
    Evidence,
    Sentences,
    person,
    quoted,
    voters,
    was,
)
from srdesk.engine.screening import ADVANCED

_PLAIN_COUNTS: dict[Origin, str] = {
    "seed": "seed records",
    "chosen": "records picked as likely to be eligible",
    "tuning": "records on which the protocol had been tuned",
}


def pilot(evidence: Evidence) -> Sentences:
    log = evidence.ledger.log
    if not (evidence.models_screened(TA) or pilot_results(evidence.ledger)):
        return
    piloted = read_pilot(evidence.review, evidence.ledger)
    if piloted.compared:
        yield from _comparison(piloted)
    elif pilot_results(evidence.ledger) or piloted.protocol.revision > 1:
        yield "No pilot result is on record for the final protocol and reviewers."
    else:
        yield "No comparison of the AI reviewers with people’s pilot labels is on record."
    if untested := untested_models(evidence.review, evidence.ledger, evidence.since):
        yield untested.sentence
    found, advanced = piloted.sensitivity()
    now = (piloted.protocol.revision, len(piloted.compared), advanced, advanced - found)
    for first in pilot_results(evidence.ledger):
        if (first.revision, first.compared, first.people_advanced, first.missed) != now:
            when, end = "When the pilot was first shown", ""
            if isinstance(first, PilotCompleted):
                when = "When the pilot was first complete"
                end = f"; it {'passed' if first.passed else 'did not pass'}"
            yield (
                f"{when} under revision {first.revision}, it compared "
                f"{counted(first.compared, 'record')}, and the AI had excluded {first.missed:,} "
                f"of the {first.people_advanced:,} that people advanced{end}."
            )
    for draw in log.facts(PilotDrawn):
        size = counted(len(draw.random) + len(draw.chosen), "record")
        if draw.purpose == "widening":
            yield f"The pilot was widened by {size} (reason: {quoted(draw.reason)})."
        elif draw.purpose == "validation":
            yield f"A fresh pilot sample of {size} was drawn under revision {draw.revision}."
    for change in log.facts(PilotRelabelled):
        number = len(change.records)
        yield (
            f"After the AI’s votes had been shown, {counted(number, 'pilot label')} {was(number)} "
            f"changed (reason: {quoted(change.reason)})."
        )
    for logged in log.logged(GateOverridden):
        yield (
            f"On {logged.entry.at[:10]}, {person(logged.entry.actor)} overrode the pilot "
            f"requirement for revision {logged.fact.revision}, which let the AI screen without a "
            f"successful pilot (reason: {quoted(logged.fact.reason)})."
        )


def _comparison(piloted: Pilot) -> Sentences:
    compared, (found, advanced) = piloted.compared, piloted.sensitivity()
    part = f" of the {len(piloted.rows):,} drawn" if len(compared) < len(piloted.rows) else ""
    yield (
        f"In a pilot, the AI’s decisions on {counted(len(compared), 'record')}{part} were compared "
        f"with labels given by {voters(row.label for row in compared if row.label)}."
    )
    yield (
        f"People advanced {advanced:,} of them, of which the AI excluded {advanced - found:,}; "
        f"the pilot {'passed' if piloted.passed else 'did not pass'}."
    )
    if not piloted.on_condition:
        yield "To pass, the AI had to advance every record that people had advanced."
    elif piloted.passed:
        yield (
            "It passed only on the condition that a person would read the AI’s close calls, since "
            "each of those misses was one; they still count as misses here."
        )
    random = piloted.sensitivity("random")
    if random.lower_limit is None:
        yield (
            "Sensitivity cannot be estimated, since people advanced no randomly drawn record that "
            "had not been used for tuning."
        )
    else:
        # Rounded down, so that a lower limit never claims too much.
        limit = floor(random.lower_limit * 1000) / 1000
        yield (
            f"Among randomly drawn records not used for tuning, sensitivity was {random.found:,} "
            f"of {random.of:,} ({random.found / random.of:.1%}; one-sided 95% exact lower limit "
            f"{limit:.1%})."
        )
    for origin, name in _PLAIN_COUNTS.items():
        if (own := piloted.sensitivity(origin)).of:
            yield f"Among {name}, the AI advanced {own.found:,} of the {own.of:,} that people did."


def seeds(evidence: Evidence) -> Sentences:
    known = evidence.ledger.confirmed_protocol(TA).config.seeds
    if not known:
        return
    advanced = set(evidence.results.screening.having(*ADVANCED))
    matches = find_seeds(evidence.review, evidence.ledger, known)
    found = [each.records for each in matches if each.records]
    yield (
        f"Of {counted(len(known), 'seed study', 'seed studies')} known to be eligible, the search "
        f"found {len(found):,} and screening advanced "
        f"{sum(not advanced.isdisjoint(records) for records in found):,}."
    )
