"""The records that go on, as the `literature_corpus.yaml` of the Academic Research Skills suite."""

import re
from pathlib import Path
from typing import Any

import yaml

from srdesk import __version__
from srdesk.engine.files import printable_line
from srdesk.engine.fulltext import link_to
from srdesk.engine.model import Citation, Record, format_id
from srdesk.engine.reports.results import Exporting
from srdesk.engine.reports.wording import citation_key, decided_by, decision_tag

_DOI = re.compile(r"10\.[0-9]{4,9}/\S+")
_YEARS = range(1000, 2101)


def write_corpus(job: Exporting, path: Path) -> list[int]:
    """Returns the records that the format has no room for: those without title, author or year."""
    results = job.results
    kept = (record for record, fate in results.fates.items() if fate in results.stage.kept)
    wanted = [record for record in kept if record not in results.ongoing]
    left_out = []
    with path.open("w", encoding="utf-8", newline="\n") as file:
        if results.notice:
            file.write(f"# {results.notice}\n")
        # One at a time, since the library holds a whole document in memory.
        for record in job.records("Writing the literature corpus", wanted):
            cited = record.citation
            if printable_line(cited.title) and _authors(cited) and cited.year in _YEARS:
                yaml.safe_dump([_entry(job, record)], file, allow_unicode=True, sort_keys=False)
            else:
                left_out.append(record.id)
        if len(left_out) == len(wanted):
            yaml.safe_dump([], file)
        file.writelines(f"# Left out: {format_id(record)}\n" for record in left_out)
    return left_out


def _authors(cited: Citation) -> list[dict[str, str]]:
    found = []
    for name in cited.authors:
        family, _, given = map(printable_line, name.partition(","))
        if family or given:
            both = family and given
            found.append(
                {"family": family, "given": given} if both else {"literal": family + given}
            )
    return found


def _entry(job: Exporting, record: Record) -> dict[str, Any]:
    results = job.results
    cited, decision = record.citation, results.decision(record.id)
    assert decision is not None
    doi = cited.doi if _DOI.fullmatch(cited.doi) else ""
    urn = f"urn:srdesk:{results.ledger.review_uid}:{format_id(record.id)}"
    why = f"{decision.why.rstrip('.')}. " if decision.why else ""
    entry = {
        "citation_key": citation_key(record),
        "title": printable_line(cited.title),
        "authors": _authors(cited),
        "year": cited.year,
        "source_pointer": link_to(Citation(doi=doi, pmid=cited.pmid)) or urn,
        "venue": printable_line(cited.journal),
        "doi": doi,
        "tags": [
            decision_tag(decision),
            *[f"{results.prefix}-Provisional"] * bool(results.missing),
        ],
        "user_notes": printable_line(f"{why}Decided by {decided_by(decision)}."),
        "obtained_via": "other",
        "adapter_name": "srdesk",
        "adapter_version": __version__,
        "obtained_at": results.made_at.isoformat(),
    }
    return {key: value for key, value in entry.items() if value}
