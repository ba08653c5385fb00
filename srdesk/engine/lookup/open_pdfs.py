"""Fetching the open-access PDFs of the reports that are still sought."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from srdesk.engine.fulltext import sought_reports
from srdesk.engine.fulltext.downloads import Downloads
from srdesk.engine.lookup.client import Client
from srdesk.engine.lookup.identify import Located, ledger_for_lookup, locate, source_with
from srdesk.engine.lookup.openalex import FOR_PDFS
from srdesk.engine.lookup.pmc import pmc_copies
from srdesk.engine.lookup.services import PMC
from srdesk.engine.lookup.summary import COMMON_RESULTS, NO_IDENTIFIER, UNKNOWN, Result, Summary
from srdesk.engine.lookup.transport import Failed, Refused, web_host
from srdesk.engine.lookup.works import VERSION_NAMES, Copy
from srdesk.engine.model import TA, Fact, Ledger, Record, counted, format_id
from srdesk.engine.progress import Progress
from srdesk.engine.screening import read_blinds
from srdesk.engine.store import Review, read_records

LIMIT_MB = 100
MOST_COPIES = 8  # that are tried for one report
_AT_ONCE = 100  # reports that are located together, before any is downloaded
_RESULTS = {
    "found": "found",
    "doubtful": "with a PDF that may be another's, to pair by hand",
    "blocked": "on sites that gave srdesk no usable PDF",
    "none": "with no open PDF listed",
    **COMMON_RESULTS,
}


class PdfLookedUp(Fact):
    """What the services list for a report. It never says that the report cannot be got."""

    KIND = "pdf_looked_up"

    source: int
    identifiers: tuple[str, str]  # the record's DOI and PMID when it was asked
    result: str
    note: str
    services: tuple[str, ...]  # that know the report
    open_page: str = ""  # for a person's browser
    fetched: Copy | None = None
    sha256: str = ""


def pdf_lookups(ledger: Ledger) -> dict[int, PdfLookedUp]:
    """By record, the latest."""
    record_of, facts = ledger.catalogue.record_of, ledger.log.facts(PdfLookedUp)
    return {record_of[each.source]: each for each in facts if each.source in record_of}


def fetched_copies(ledger: Ledger) -> dict[str, Copy]:
    """By content, where each fetched file came from."""
    return {each.sha256: each.fetched for each in ledger.log.facts(PdfLookedUp) if each.fetched}


def copy_sentence(copy: Copy) -> str:
    licence = f", licence {copy.licence}" if copy.licence else ""
    where = PMC.name if copy.service == PMC.name else web_host(copy.link)
    return f"{VERSION_NAMES[copy.version].capitalize()}, from {where}{licence}."


def _standing(record: Record, earlier: PdfLookedUp | None) -> Result | None:
    """What need not be asked again. A site that refused is tried afresh."""
    own = (record.citation.doi, record.citation.pmid)
    if not any(own):
        return Result(record.id, NO_IDENTIFIER)
    if not earlier or earlier.identifiers != own or earlier.result == "blocked":
        return None
    if earlier.result == "found":
        return Result(record.id, "doubtful", "A person removed the PDF that was fetched.")
    return Result(record.id, earlier.result, earlier.note)


def fetch_pdfs(review: Review, progress: Progress, *, again: bool = False) -> Summary:
    """Each report is an action of its own, so stopping keeps those that are done."""
    ledger = ledger_for_lookup(review)
    sought = read_blinds(review, ledger, TA).likeliest_first(sought_reports(ledger))
    records = list(read_records(review, ledger, sought))
    earlier = {} if again else pdf_lookups(ledger)
    results = {r.id: known for r in records if (known := _standing(r, earlier.get(r.id)))}
    left = sorted((r for r in records if r.id not in results), key=lambda r: r.id in earlier)
    downloads, versions = Downloads(review), Counter[str]()
    with Client(progress) as client:
        for start in range(0, len(left), _AT_ONCE):
            located = locate(client, left[start : start + _AT_ONCE], FOR_PDFS, in_pmc=True)
            for done, report in enumerate(located, start):
                client.checkpoint("Fetching PDFs", done, len(left))
                fact = _fetch(client, downloads, report)
                results[report.record.id] = Result(report.record.id, fact.result, fact.note)
                if fact.result == "found" and fact.fetched:
                    versions[fact.fetched.version] += 1
                elif fact.result != UNKNOWN and fact != earlier.get(report.record.id):
                    review.append(fact)
    found = "; ".join(
        f"{name}: {versions[key]:,}" for key, name in VERSION_NAMES.items() if versions[key]
    )
    headline = f"Found {versions.total():,} of {counted(len(records), 'report')}"
    headline = f"{headline} ({found})." if found else f"{headline}."
    headline = headline if records else "No report is still sought."
    return Summary(headline, _RESULTS, sorted(results.values()), client.troubles, told=["found"])


def _copies(client: Client, report: Located) -> list[Copy]:
    """The best version first, and among equals PMC's, which comes with a checksum."""
    try:
        copies = pmc_copies(client, report.pmcid, *report.known_as)
    except Failed as error:
        client.note(error)
        report.unanswered.add(PMC)
        copies = []
    copies += report.in_openalex.copies if report.in_openalex else ()
    ranks = list(VERSION_NAMES)
    return sorted(dict.fromkeys(copies), key=lambda each: ranks.index(each.version))[:MOST_COPIES]


def _download(client: Client, copy: Copy) -> bytes:
    data, host = client.download(copy.link, LIMIT_MB), web_host(copy.link)
    if b"%PDF" not in data[:1024]:
        raise Refused(f"{host} sent a web page or something else in place of the PDF.")
    if copy.md5 and hashlib.md5(data, usedforsecurity=False).hexdigest() != copy.md5:
        raise Failed("A PDF from PMC arrived damaged: its checksum is wrong.")
    return data


def _fetch(client: Client, downloads: Downloads, report: Located) -> PdfLookedUp:
    """A file that is attached is stored together with the fact. Any other fact is not yet."""
    record, copies = report.record, _copies(client, report)
    own = (record.citation.doi, record.citation.pmid)
    pages = [work.open_page for work in report.works.values()] + [each.link for each in copies]

    def fact(result: str, note: str, copy: Copy | None = None, sha256: str = "") -> PdfLookedUp:
        return PdfLookedUp(
            source=source_with(record, own[0] or own[1]),
            identifiers=own,
            result=result,
            note=note,
            services=tuple(service.name for service in report.works),
            open_page=next(filter(web_host, pages), ""),
            fetched=copy,
            sha256=sha256,
        )

    refusals: list[str] = []
    failures: list[str] = []
    doubtful = None
    for copy in copies:
        try:
            file = downloads.read(_download(client, copy))
        except Failed as error:
            (refusals if isinstance(error, Refused) else failures).append(str(error))
            continue
        name = f"{format_id(record.id)} {VERSION_NAMES[copy.version]}.pdf"
        if file.stored.trouble:
            refusals.append(f"{web_host(copy.link)}: {file.stored.trouble}")
        elif downloads.is_report_of(file, record.id):
            found = fact("found", copy_sentence(copy), copy, file.stored.sha256)
            version = "" if copy.version == "published" else VERSION_NAMES[copy.version]
            downloads.attach(file._replace(version=version), name, found.source, "fetched", found)
            return found
        else:
            doubtful = doubtful or (file, name, copy)
    for failure in failures:
        client.note(failure)
    if failures or report.unanswered:
        return fact(UNKNOWN, _joined(failures) or report.why_nothing().note)
    if doubtful:
        file, name, copy = doubtful
        note = f"{copy_sentence(copy)} The record's title is not on its first pages."
        downloads.leave_unpaired(
            file, name, record.id, f"It was fetched for {format_id(record.id)}. {note}"
        )
        return fact("doubtful", note, copy, file.stored.sha256)
    if refusals:
        return fact("blocked", _joined(refusals))
    return fact("none", "") if report.works else fact(*report.why_nothing()[1:])


def _joined(sentences: Sequence[str]) -> str:
    return " ".join(dict.fromkeys(sentences))


def why_sought(looked_up: PdfLookedUp | None) -> str:
    """What the last look-up said of a report that still has no PDF."""
    if not looked_up or looked_up.result == "found":
        return ""
    unlisted = "The services list no open PDF." if looked_up.services else "No service lists it."
    return looked_up.note or unlisted
