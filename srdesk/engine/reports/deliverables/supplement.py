"""One ZIP for the journal, from which the selection can be checked and repeated."""

import json
import tempfile
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from srdesk import __version__
from srdesk.engine.ai import citation_text, user_message, write_calls
from srdesk.engine.files import markdown_text
from srdesk.engine.model import Citation, Item, Stage
from srdesk.engine.protocols import CONFIG_NAME, LOG_NAME, TEXT_NAME, amendment_log, log_text
from srdesk.engine.reports.deliverables import supplement_tables as tables
from srdesk.engine.reports.deliverables.methods_files import methods_markdown
from srdesk.engine.reports.deliverables.pdf_names import named_pdfs
from srdesk.engine.reports.methods.sections import Methods
from srdesk.engine.reports.results import Exporting, Results
from srdesk.engine.screening import hidden_records
from srdesk.engine.store import Exchange, all_exchanges, read_request

# What may be under copyright, and so goes in only on request.
Extra = Literal["abstracts", "pdfs", "calls"]
_NO_MODEL = (
    "\n## Models\n\nNo model has voted at this stage. A model or provider that this log or the "
    "settings name was a default or a choice that cast no vote.\n"
)
_COPIES = {
    "prisma_flow": "the PRISMA 2020 figure",
    "tables": "the tables that the manuscript cites",
}
_SHAPE = Citation(
    "<title>", "<abstract>", year=2000, types=("<type>",), language="<language>",
    keywords=("<keyword>",),
)  # fmt: skip


def write_supplement(
    job: Exporting,
    path: Path,
    audit: Methods | None,
    copies: Mapping[str, str],
    extras: Collection[Extra],
) -> None:
    """`copies` are the figure and the tables, by their names in the ZIP."""
    review, results = job.review, job.results
    exchanges = all_exchanges(review)
    with (
        ZipFile(path, "w", ZIP_DEFLATED) as archive,
        tempfile.TemporaryDirectory(dir=path.parent) as scratch,
    ):
        archive.writestr("README.md", _read_me(results, copies, extras, bool(exchanges)))
        for name, text in copies.items():
            archive.writestr(name, text)
        for stage in results.stages:
            for name, text in _protocols(results, stage):
                archive.writestr(f"protocols/{stage.upper()}/{name}", text)
        for name, text in _prompts(job, exchanges):
            archive.writestr(f"prompts/{name}", text)

        if audit:
            archive.writestr("selection_audit.md", methods_markdown(audit))
        tables.write_searches(results, Path(scratch, "searches.csv"))
        tables.write_records(job, Path(scratch, "records.csv"), "abstracts" in extras)
        tables.write_votes(job, Path(scratch, "votes.csv"))
        tables.write_costs(exchanges, Path(scratch, "costs.csv"))
        job.progress.checkpoint("Writing the log of calls")
        write_calls(
            review,
            Path(scratch, "calls.jsonl"),
            with_texts="calls" in extras,
            # The log is of the whole review, and so of later stages too.
            withheld=hidden_records(review, results.ledger) | results.withheld,
        )
        for table in sorted(Path(scratch).iterdir()):
            job.progress.checkpoint("Packing the supplement")
            archive.write(table, table.name)
        if "pdfs" in extras:
            having = list(filter(results.ledger.pdfs, results.fates))
            for record in job.records("Packing the PDFs", having):
                for name, content in named_pdfs(job, record):
                    archive.writestr(f"pdfs/{name}", content, ZIP_STORED)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def _protocols(results: Results, stage: Stage) -> Iterator[tuple[str, str]]:
    log = amendment_log(results.ledger, stage)
    if log:
        votes = (vote for own in results.ledger.votes_by_source.values() for vote in own)
        by_models = any(vote.by_model and vote.stage is stage for vote in votes)
        yield LOG_NAME, log_text(log) + _NO_MODEL * (not by_models)
    for number, entry in enumerate(log, 1):
        protocol = entry.protocol
        folder = f"{number:02d}_revision_{protocol.revision}_{entry.date}"
        yield f"{folder}/{TEXT_NAME}", protocol.text
        yield f"{folder}/{CONFIG_NAME}", _json(protocol.config.model_dump(mode="json"))


def _prompts(job: Exporting, exchanges: list[Exchange]) -> Iterator[tuple[str, str]]:
    """Read from the calls themselves. All of a run's calls in one role start alike."""
    firsts = {(each.call.approval, each.call.role): each.call for each in reversed(exchanges)}
    seen: dict[str, list[str]] = {}
    for call in sorted(firsts.values(), key=lambda each: each.id):
        request = read_request(job.review, call.id)
        name = f"{call.stage.upper()}_revision_{call.revision}/{call.job}_{call.role}"
        earlier = seen.setdefault(name, [])
        if request.system not in earlier:
            earlier.append(request.system)
            name += f"_{len(earlier)}" if len(earlier) > 1 else ""
            yield f"{name}.txt", request.system
            settings = {"model": request.model, "effort": request.effort, "schema": request.schema}
            yield f"{name}.json", _json(settings)
    if exchanges:
        yield "record_format.txt", user_message([Item(0, citation_text(_SHAPE))], {}) + "\n"


def _read_me(
    results: Results, copies: Collection[str], extras: Collection[Extra], asked_models: bool
) -> str:
    def holds(extra: Extra) -> str:
        return "with" if extra in extras else "without"

    stages = " and ".join(stage.noun for stage in results.stages)
    audit = {"selection_audit.md": "all that was done and checked, in prose"}
    contents = {
        **({} if results.missing else audit),
        **{name: _COPIES[Path(name).stem] for name in copies},
        "protocols/": "every confirmed version of the criteria and settings, and the amendment log",
        "prompts/": "for each task and role, the instructions exactly as a model got them, with "
        "the model asked for and the answer format; the records followed in a second message",
        "searches.csv": "each imported file, with its source, date and search string",
        "records.csv": f"each record and its decisions, {holds('abstracts')} abstracts",
        "votes.csv": "every vote, and whether it still stands; `order` rises as they were recorded",
        "costs.csv": "calls, tokens and US dollars by task and model, for the whole review",
        "calls.jsonl": f"each call to a model, {holds('calls')} its request and raw answer",
        **({"pdfs/": "the reports"} if "pdfs" in extras else {}),
    }
    if not asked_models:
        del contents["prompts/"]
        contents |= dict.fromkeys(("costs.csv", "calls.jsonl"), "nothing, as no model was asked")
    parts = (
        f"# Supplement: {markdown_text(results.title)}",
        f"Covers {stages} screening. Written by srdesk {__version__} on "
        f"{results.made_at:%Y-%m-%d}. Times are in UTC.",
        results.notice and f"**{results.notice}**",
        "\n".join(f"- `{name}`: {text}." for name, text in contents.items()),
        "In CSV files, an apostrophe stands before text that a spreadsheet would run as code.",
    )
    return "\n\n".join(filter(None, parts)) + "\n"
