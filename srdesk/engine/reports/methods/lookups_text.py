"""What was looked up at PubMed, PMC and OpenAlex, and when."""

from collections import Counter

from srdesk.engine.lookup import (
    DIRECTIONS,
    VERSION_NAMES,
    chases_by_record,
    fetched_copies,
    last_checked,
    pubmed_runs,
)
from srdesk.engine.model import FT, counted, fetched_abstracts, retraction_state
from srdesk.engine.reports.methods.method_facts import Evidence, Sentences, period, was
from srdesk.engine.reports.wording import listed
from srdesk.engine.screening import JUDGED
from srdesk.engine.store import read_records


def searches(evidence: Evidence) -> Sentences:
    runs = pubmed_runs(evidence.ledger, evidence.since)
    for day, run in {run.query: (day, run) for day, run in runs}.values():
        if run.missing:
            yield (
                f"On {day}, PubMed did not deliver {run.missing:,} of the "
                f"{counted(run.announced, 'record')} that it reported."
            )
        elif run.known and not run.imported:
            yield f"A PubMed search was last run on {day}, and found nothing new."
    chases = chases_by_record(evidence.ledger, evidence.since)
    for direction in DIRECTIONS:
        own = {
            record: (day, chase)
            for record, dated in chases.items()
            for day, chase in dated
            if chase.direction == direction
        }
        if own:
            short = sum(not chase.complete for _, chase in own.values())
            yield (
                f"We searched {direction} citations of {counted(len(own), 'report')} in OpenAlex "
                f"{period(day for day, _ in own.values())}"
                f"{f'; for {short:,} of them it delivered only a part' if short else ''}."
            )


def abstracts(evidence: Evidence) -> Sentences:
    ledger, fetched = evidence.ledger, fetched_abstracts(evidence.ledger)
    named = ledger.catalogue.records_of(fetched).intersection(evidence.results.flow.whole.records)
    records = read_records(evidence.review, ledger, sorted(named))
    if shown := [fetched[each.lead_source] for each in records if each.fetched]:
        yield (
            f"For {counted(len(shown), 'record')} imported without an abstract, it was fetched "
            f"from {' or '.join(sorted({each.service for each in shown}))} "
            f"{period(each.at for each in shown)}."
        )


def open_pdfs(evidence: Evidence) -> Sentences:
    ledger, copies = evidence.ledger, fetched_copies(evidence.ledger)
    reports = (ledger.pdfs(each)[:1] for each in evidence.results.statuses[FT].having(*JUDGED))
    own = (copies.get(file.sha256) for files in reports for file in files)
    if versions := Counter(copy.version for copy in own if copy):
        parts = (
            f"{name}: {versions[key]:,}" for key, name in VERSION_NAMES.items() if versions[key]
        )
        yield (
            f"Of the reports assessed, {versions.total():,} {was(versions.total())} fetched from "
            f"open-access sources ({'; '.join(parts)})."
        )


def retractions(evidence: Evidence) -> Sentences:
    """Of the records that the text's last stage kept."""
    ledger, results = evidence.ledger, evidence.results
    kept = results.statuses[results.stage].having(*results.stage.kept)
    states, checks = Counter[str | None](), list[tuple[str, str]]()
    for record in read_records(evidence.review, ledger, kept):
        days = last_checked(ledger, record.id)
        state = retraction_state(ledger, record) if days else None
        states[state] += 1
        checks += days.items() if state else ()
    if not checks:
        return
    unit = "included report" if results.stage is FT else "advanced record"
    services = {service for service, _ in checks}
    checked, concern = len(kept) - states[None], states["concern"]
    # OpenAlex records no expressions of concern.
    concerns = f", and {concern:,} {was(concern)} under an expression of concern in PubMed"
    yield (
        f"We checked {checked:,} of {counted(len(kept), unit)} for retractions in "
        f"{listed(sorted(services))} {period(day for _, day in checks)}: {states['retracted']:,} "
        f"had been retracted{concerns if 'PubMed' in services else ''}."
    )
