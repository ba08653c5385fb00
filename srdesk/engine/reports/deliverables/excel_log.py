"""The screening log: an Excel workbook with every record, vote and reason."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from srdesk.engine.model import (
    FT,
    ROLE_NAMES,
    TA,
    Outcome,
    Record,
    Role,
    Vote,
    format_id,
    outside_languages,
)
from srdesk.engine.reports.deliverables.log_summary import write_summary
from srdesk.engine.reports.deliverables.worksheets import Sheet, Styled, Value, workbook
from srdesk.engine.reports.results import Exporting, Results
from srdesk.engine.reports.wording import (
    confirming,
    decided_by,
    describe_vote,
    grouped,
    settlement,
    vote_label,
    voter_name,
)

_FATE_WORDS = {
    "unread": "Not read (early stop)",
    "sought": "Still sought",
}

# The columns that people read, in order. The last two are there only while something is open.
_SHOWN = {
    TA: (
        "ID", "Decision", "Title", "Authors", "Year", "Journal", "Code", "Exclusion reason",
        "Why", "Quote", "Decided by", "DOI", "To check", "Waits for",
    ),
    FT: (
        "ID", "Decision", "Title", "Authors", "Year", "Study name", "Exclusion reason", "Why",
        "Quote", "Page", "Decided by", "DOI", "To check", "Waits for",
    ),
}  # fmt: skip
# Scripts find columns by their headings, so the released ones stay.
_ROLE_HEADINGS = {**ROLE_NAMES, "QC": "QC reviewer", "VERIFY": "Verification"}


class Field(NamedTuple):
    heading: str
    width: int
    read: Callable[[Record], Value]


def write_log(job: Exporting, path: Path) -> None:
    results = job.results
    shown = _SHOWN[results.stage]
    every = list(_fields(job))
    first = sorted((f for f in every if f.heading in shown), key=lambda f: shown.index(f.heading))
    fields = [*first, *(field for field in every if field.heading not in shown)]
    with workbook(path) as book:
        write_summary(book, results)
        sheets = []
        for name, belongs in _sheets(results).items():
            sheet = Sheet(book, name, [field.width for field in fields])
            sheet.fold(len(first))
            sheet.add_header([field.heading for field in fields])
            sheets.append((sheet, belongs))
        for record in job.records("Writing the Excel log", list(results.fates)):
            row = [field.read(record) for field in fields]
            for sheet, belongs in sheets:
                if belongs(record.id):
                    sheet.add(row)
        for sheet, _ in sheets:
            sheet.finish()


def _sheets(results: Results) -> dict[str, Callable[[int], bool]]:
    fates, outcome = results.fates, results.outcome

    def checked(record: int) -> bool:
        each = outcome(record)
        return bool(each.qc or each.verification or each.override or each.replaced)

    by_decision: dict[str, Callable[[int], bool]]
    if results.stage is TA:
        by_decision = {"Advanced": lambda record: fates[record] in ("include", "unclear")}
    else:
        ongoing = set(results.totals.whole.ongoing)
        by_decision = {
            "Included": lambda record: fates[record] == "include" and record not in ongoing,
            **({"Ongoing": lambda record: record in ongoing} if ongoing else {}),
            "Excluded_with_reasons": lambda record: fates[record] == "exclude",
        }
    return {
        **by_decision,
        **({"New_in_update": results.rounds.is_new} if results.rounds.is_update else {}),
        "All_Records": lambda record: True,
        "Conflicts": lambda record: outcome(record).conflict or outcome(record).settled_by_change,
        "QC_and_Overrides": checked,
        "Pending": lambda record: fates[record] in ("pending", "sought"),
    }


def _fields(job: Exporting) -> Iterator[Field]:
    results, study_of = job.results, job.study_of

    outcome = lru_cache(1)(results.outcome)  # most columns of a row ask for it

    def deciding(record: Record) -> Vote | None:
        decision = outcome(record.id).decision
        return decision.votes[0] if decision else None

    def fate(record: Record) -> Styled:
        name = results.fates[record.id]
        if (study := study_of.get(record.id)) and study.ongoing:
            return Styled("Ongoing", "unclear")
        colour = name if name in ("include", "unclear", "exclude") else "pending"
        return Styled(_FATE_WORDS.get(name, name.capitalize()), colour)

    def criterion(record: Record) -> Value:
        vote = deciding(record)
        return _wrapped(results.reason(vote.code)) if vote and not vote.advances else None

    def by(record: Record) -> Value:
        decision = outcome(record.id).decision
        return decision and _wrapped(decided_by(decision))

    def agreed(record: Record) -> Value:
        votes = confirming(outcome(record.id))
        return "; ".join(f"{voter_name(vote)} ({ROLE_NAMES[vote.role]})" for vote in votes)

    def further(record: Record) -> Value:
        return _wrapped("\n".join(map(describe_vote, outcome(record.id).further)))

    def replaced(record: Record) -> Value:
        before = outcome(record.id).replaced
        return before and _wrapped(f"{vote_label(before.votes[0])}, by {decided_by(before)}")

    def study_name(record: Record) -> Value:
        study = study_of.get(record.id)
        return study and _wrapped(study.name)

    yield Field("ID", 10, lambda record: format_id(record.id))
    yield Field("Decision", 12, fate)
    yield Field("Title", 48, lambda record: _wrapped(record.citation.title))
    yield Field("Code", 9, lambda record: (vote := deciding(record)) and vote.code)
    yield Field("Exclusion reason", 20, criterion)
    yield from _grounds("", deciding, results)
    yield Field("Decided by", 24, by)
    yield Field("Same vote by a person", 24, agreed)
    yield Field("Likelihood", 12, lambda record: results.likelihood(record.id))
    if checks := grouped(results.status.checks, lambda each: each.record):
        shown = {
            r: " ".join(c.why for c in own)
            for r, own in checks.items()
            if r not in results.withheld[results.stage]
        }
        yield Field("To check", 40, lambda record: _wrapped(shown.get(record.id, "")))
    if results.missing:
        yield Field("Waits for", 22, lambda record: _wrapped(results.waiting_for(record.id)))
    yield Field("Replaced", 34, replaced)
    yield Field("Conflict settled by", 40, lambda r: _wrapped(_settled_by(outcome(r.id))))
    if full_text := results.full_text:
        yield Field(
            "PDF",
            26,
            lambda record: next((each.name for each in results.ledger.pdfs(record.id)), None),
        )
        studies = {each: n for n, study in enumerate(full_text.studies, 1) for each in study}
        yield Field("Study", 9, lambda record: studies.get(record.id))
        yield Field("Study name", 20, study_name)
        yield Field("Study ID", 10, lambda record: (own := study_of.get(record.id)) and own.id)
    if results.rounds.is_update:
        yield Field("Round", 9, lambda record: results.rounds.of_record(record.id))
    yield from _citation_fields(results)
    used = {role for record in results.fates for role, _ in results.outcome(record).counted_votes}
    for role in ROLE_NAMES:
        if role == "TEAM" and role in used:
            yield Field("Further reviewers", 44, further)
        elif role in used or role in ("A", "B"):
            yield from _vote_fields(role, results, outcome)
    yield Field("Abstract", 60, lambda record: record.citation.abstract)


def _wrapped(text: str) -> Value:
    return Styled(text, "wrapped") if text else None


def _grounds(
    whose: str, vote_of: Callable[[Record], Vote | None], results: Results
) -> Iterator[Field]:
    def field(name: str, width: int, read: Callable[[Vote], Value]) -> Field:
        heading = f"{whose}: {name}" if whose else name.capitalize()
        return Field(heading, width, lambda record: (vote := vote_of(record)) and read(vote))

    yield field("why", 26, lambda vote: _wrapped(vote.why))
    yield field("quote", 30, lambda vote: _wrapped(vote.quote))
    if results.stage is FT:
        yield field("page", 12 if whose else 8, lambda vote: vote.page)
        yield field("section", 16, lambda vote: vote.section)


def _vote_fields(
    role: Role, results: Results, outcome: Callable[[int], Outcome]
) -> Iterator[Field]:
    def vote_of(record: Record) -> Vote | None:
        vote = outcome(record.id).vote(role)
        # An adjudication and a consensus take turns in one place, but each has its own columns.
        return None if vote and role in ("ADJ", "CONSENSUS") and vote.role != role else vote

    def label(record: Record) -> Value:
        return (vote := vote_of(record)) and Styled(vote_label(vote), vote.label)

    name = _ROLE_HEADINGS[role]
    yield Field(name, 15, label)
    yield Field(f"{name}: who", 26, lambda record: (vote := vote_of(record)) and voter_name(vote))
    yield from _grounds(name, vote_of, results)


def _citation_fields(results: Results) -> Iterator[Field]:
    protocol = results.protocol
    allowed = protocol.config.languages_allowed if protocol else ()

    def link(text: str, site: str) -> Value:
        return Styled(text, "link", site + quote(text)) if text else None

    def sources(record: Record) -> Value:
        files = (results.ledger.imports[each.import_id].file.file for each in record.sources)
        return "; ".join(
            f"{database} ({file}, no. {source.position})"
            for source, database, file in zip(record.sources, record.databases, files, strict=True)
        )

    yield Field("Authors", 20, lambda record: "; ".join(record.citation.authors))
    yield Field("Year", 8, lambda record: record.citation.year)
    yield Field("Journal", 20, lambda record: record.citation.journal)
    yield Field("DOI", 26, lambda record: link(record.citation.doi, "https://doi.org/"))
    yield Field(
        "PMID", 11, lambda record: link(record.citation.pmid, "https://pubmed.ncbi.nlm.nih.gov/")
    )
    yield Field("Publication type", 22, lambda record: "; ".join(record.citation.types))
    yield Field("Language", 12, lambda record: record.citation.language)
    yield Field("Language flag", 16, lambda record: _flag(record.citation.language, allowed))
    yield Field("Sources", 36, sources)


def _flag(language: str, allowed: Sequence[str]) -> Value:
    return Styled("Other language", "unclear") if outside_languages(language, allowed) else None


def _settled_by(outcome: Outcome) -> str:
    """The other columns have only the votes that stand."""
    if not outcome.settled_by_change:
        return settlement(outcome)
    first = (f"{vote.voter}, {vote_label(vote)}" for vote in outcome.first_votes)
    return f"{settlement(outcome)} (at first: {'; '.join(first)})"
