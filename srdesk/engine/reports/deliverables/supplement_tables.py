"""The supplement's tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from srdesk.engine.files import write_csv
from srdesk.engine.model import Record, Usage, format_id, unwithdrawn
from srdesk.engine.reports.results import Exporting, Results
from srdesk.engine.reports.wording import decided_by, grouped
from srdesk.engine.store import Exchange, entry_times

Row = Sequence[object]


def write_searches(results: Results, path: Path) -> None:
    header = (
        "source", "kind", "search_date", "search_string", "reported_hits",
        "file", "sha256", "rows", "imported_at", "round",
    )  # fmt: skip
    rows = (
        (
            search.database, search.kind, search.search_date, search.search_string,
            search.reported_hits, file.file, file.sha256, file.rows, entry.at,
            results.rounds.of_import(entry.id),
        )
        for entry, file, search in results.ledger.imports.values()
    )  # fmt: skip
    write_csv(path, header, rows)


def write_records(job: Exporting, path: Path, with_abstracts: bool) -> None:
    results = job.results
    header = ["id", "title", "authors", "year", "journal", "doi", "pmid", "sources"]
    header += (f"{stage}_{part}" for stage in results.stages for part in ("status", "code", "by"))
    in_rounds = results.rounds.is_update

    def row(record: Record) -> Iterator[object]:
        cited = record.citation
        yield from (format_id(record.id), cited.title, "; ".join(cited.authors), cited.year)
        yield from (cited.journal, cited.doi, cited.pmid, "; ".join(record.databases))
        for stage in results.stages:
            fate = results.stage_fates[stage].get(record.id)
            shown = fate and record.id not in results.withheld[stage]
            decision = results.ledger.outcome(record.id, stage).decision if shown else None
            yield fate
            yield from (decision.code, decided_by(decision)) if decision else (None, None)
        if with_abstracts:
            yield cited.abstract
        if in_rounds:
            yield results.rounds.of_record(record.id)
        if results.full_text:
            study = job.study_of.get(record.id)
            yield from (study.id, study.name, study.ongoing) if study else (None,) * 3

    records = job.records("Writing the supplement", results.ledger.catalogue.records)
    header += ["abstract"] * with_abstracts + ["round"] * in_rounds
    header += ["study_id", "study", "ongoing"] * bool(results.full_text)
    write_csv(path, header, (list(row(each)) for each in records))


def write_votes(job: Exporting, path: Path) -> None:
    results, ledger = job.results, job.results.ledger
    header = (
        "id", "stage", "revision", "role", "voter", "voter_kind", "d", "code", "why", "quote",
        "page", "section", "at", "status", "order",
    )  # fmt: skip
    times = entry_times(
        job.review, {vote.entry for votes in ledger.votes_by_source.values() for vote in votes}
    )

    def rows() -> Iterator[Row]:
        for stage in results.stages:
            withheld = results.withheld[stage]
            for record in ledger.catalogue.records:
                votes = () if record in withheld else ledger.votes(record, stage)
                kept = {vote.id for vote in unwithdrawn(votes)}
                standing = {vote.id for _, vote in ledger.outcome(record, stage).counted_votes}
                for vote in (each for each in votes if each.withdraws is None):
                    status = "superseded" if vote.id in kept else "withdrawn"
                    yield (
                        format_id(record), stage, vote.revision, vote.role, vote.voter,
                        "model" if vote.by_model else "person", vote.label, vote.code, vote.why,
                        vote.quote, vote.page, vote.section, times[vote.entry],
                        "stands" if vote.id in standing else status, vote.id,
                    )  # fmt: skip

    job.progress.checkpoint("Writing the votes")
    write_csv(path, header, rows())


def write_costs(exchanges: Sequence[Exchange], path: Path) -> None:
    tokens = (f"{name}_tokens" for name in Usage._fields)
    header = ("job", "provider", "model", "calls", *tokens, "usd", "unconfirmed_usd")

    def row(names: Sequence[str], own: Sequence[Exchange]) -> Row:
        used = map(sum, zip(Usage(), *(each.usage for each in own if each.usage), strict=True))
        unconfirmed = sum(each.call.reserved_usd for each in own if each.usd is None)
        usd = sum(each.usd or 0 for each in own)
        return (*names, len(own), *used, f"{usd:.6f}", f"{unconfirmed:.6f}")

    tasks = grouped(exchanges, lambda e: (e.call.job, e.call.provider, e.model or e.call.model))
    write_csv(
        path, header, (row(*each) for each in [*tasks.items(), (("total", "", ""), exchanges)])
    )
