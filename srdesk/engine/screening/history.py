"""All that ever happened to a record, in order."""

from collections.abc import Iterator
from typing import NamedTuple

from srdesk.engine.model import (
    MODE_NAMES,
    STAGES,
    AbstractsLookedUp,
    AdviceGiven,
    Ledger,
    NoteWritten,
    PdfsAttached,
    Record,
    RecordCorrected,
    RetractionsLookedUp,
    Tagged,
    Vote,
    answers_on,
    retraction_sentence,
    same_person,
)
from srdesk.engine.screening.blinding import hides_notes, read_blinds
from srdesk.engine.store import Review, entry_times, match_reasons


class Event(NamedTuple):
    at: str  # ISO 8601, UTC
    who: str
    what: str


_Entry = tuple[int, str, str]


def record_history(review: Review, ledger: Ledger, record: Record) -> list[Event]:
    """While a person owes the record a vote, what others said of it is left out."""
    hidden = hides_notes(review, ledger, record.id)
    entries = sorted(
        (
            *_imports(review, ledger, record),
            *_looked_up(ledger, record.id),
            *_votes(review, ledger, record.id),
            *_marks(ledger, {source.id for source in record.sources}, review.actor, hidden),
        ),
        key=lambda each: each[0],
    )
    times = entry_times(review, (entry for entry, _, _ in entries))
    return [Event(times[entry], who, what) for entry, who, what in entries]


def _imports(review: Review, ledger: Ledger, record: Record) -> Iterator[_Entry]:
    reasons = match_reasons(review, (source.id for source in record.sources))
    for source in record.sources:
        imported = ledger.imports[source.import_id]
        place = f"{imported.search.database}, {imported.file.file}, row {source.position}"
        merged = f" Merged here: {why}." if (why := reasons.get(source.id)) else ""
        yield source.import_id, imported.entry.actor, f"Imported from {place}.{merged}"


def _looked_up(ledger: Ledger, record: int) -> Iterator[_Entry]:
    for each in answers_on(ledger, AbstractsLookedUp, record):
        if each.answer.finding == "found":
            yield each.entry, each.service, f"Gave an abstract for {each.answer.identifier}."
    for each in answers_on(ledger, RetractionsLookedUp, record):
        if each.answer.finding in ("retracted", "concern"):
            yield each.entry, each.service, retraction_sentence(each)


def _votes(review: Review, ledger: Ledger, record: int) -> Iterator[_Entry]:
    for stage in STAGES:
        blinds, votes = read_blinds(review, ledger, stage), ledger.votes(record, stage)
        outcome = ledger.outcome(record, stage)
        counting = {vote.id for _, vote in outcome.counted_votes}
        for vote in votes:
            if blinds.is_own(vote) or not blinds.hides(record):
                said = _said(vote, outcome.role_name(vote.role), vote.id in counting)
                yield vote.entry, vote.voter, said


def _said(vote: Vote, role: str, stands: bool) -> str:
    label = f"{vote.label} {vote.code}" if vote.label == "exclude" else vote.label
    role += " at full text" * vote.stage.reads_reports
    if vote.withdraws:
        return f"{role}: took back “{label}”."
    state = f"revision {vote.revision}{'' if stands else ', no longer counts'}"
    page = f" (page {vote.page})" if vote.page else ""
    quote = f"“{vote.quote}”{page}" if vote.quote else ""
    return " ".join(filter(None, (f"{role}: {label} ({state}).", vote.why, quote)))


def _marks(ledger: Ledger, sources: set[int], viewer: str, hidden: bool) -> Iterator[_Entry]:
    log = ledger.log
    for note in log.logged(NoteWritten):
        if note.fact.source in sources and (same_person(note.entry.actor, viewer) or not hidden):
            said = f"Note: {note.fact.text}" if note.fact.text else "Removed their note."
            yield note.entry.id, note.entry.actor, said
    for tag in log.logged(Tagged):
        if not sources.isdisjoint(tag.fact.sources):
            verb = "Removed the tag" if tag.fact.removed else "Tagged"
            yield tag.entry.id, tag.entry.actor, f"{verb} “{tag.fact.tag}”."
    for fix in log.logged(RecordCorrected):
        if fix.fact.source in sources:
            yield fix.entry.id, fix.entry.actor, f"Corrected: {', '.join(fix.fact.changes)}."
    for filed in log.logged(PdfsAttached):
        if filed.fact.source in sources:
            names = ", ".join(file.name for file in filed.fact.files) or "none"
            yield filed.entry.id, filed.entry.actor, f"PDFs from now on: {names}."
    for given in () if hidden else log.logged(AdviceGiven):
        for advice in (each for each in given.fact.advice if each.source in sources):
            said = f"{MODE_NAMES[given.fact.mode]}, not a vote: {advice.label}. {advice.why}"
            yield given.entry.id, advice.model, said
