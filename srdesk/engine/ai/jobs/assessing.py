"""Full-text assessment by models: one report to a call, with every quote found in its PDF."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from srdesk.engine.ai.answers import Fault, stated_verdict, text_in
from srdesk.engine.ai.jobs.seated_model import Judged, SeatedModel, conflict_share, votes_wanted
from srdesk.engine.ai.prompts import LABEL, TEXT, list_of, object_of
from srdesk.engine.ai.runs.job import Job, Output
from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import Report, read_report, report_of
from srdesk.engine.model import (
    FT,
    SEATS,
    TA,
    Attachment,
    Batching,
    Call,
    Item,
    Ledger,
    Protocol,
    Record,
    Role,
)
from srdesk.engine.screening import read_status
from srdesk.engine.store import Review, pdf_bytes, read_records

# What Claude takes in one request. Its 128 MB are counted after encoding.
_MOST_SCAN_PAGES, _MOST_SCAN_BYTES = 600, 90 * 2**20
_PAGE = {"type": "integer"}
_ITEM = object_of(id=TEXT, why=TEXT, quote=TEXT, page=_PAGE, section=TEXT, code=TEXT, d=LABEL)


class ReportReader(SeatedModel):
    output = Output(
        per_record=150, most_per_record=600, thinking=1200, most_thinking=8000, effort="medium"
    )

    def __init__(self, protocol: Protocol, role: Role) -> None:
        super().__init__(protocol, role)
        self.batching, self.schema = Batching(max_records=1), object_of(decisions=list_of(_ITEM))

    def can_read(self, ledger: Ledger, record: int) -> bool:
        files = [ledger.attachments.stored[file.sha256] for file in ledger.pdfs(record)]
        if not files or files[0].trouble:
            return False
        return not files[0].scan or (
            self.seat.provider != "openai"
            and sum(file.pages for file in files) <= _MOST_SCAN_PAGES
            and sum(file.size for file in files) <= _MOST_SCAN_BYTES
        )

    def items(self, review: Review, ledger: Ledger, records: Sequence[int]) -> Iterator[Item]:
        readable = (record for record in records if self.can_read(ledger, record))
        for record in read_records(review, ledger, readable):
            item = _item(ledger, record, read_report(review, ledger, record.id))
            labels = next(self.with_labels(ledger, [item])).note
            title = " ".join(record.citation.title.split()) or "(none)"
            note = f"[End of the report]\nIt was filed under the search record: {title}\n{labels}"
            yield item._replace(note=note.strip())

    def pdfs(self, review: Review, item: Item) -> Sequence[bytes]:
        stored = review.ledger().attachments.stored
        return [pdf_bytes(review, each) for each in item.document.split() if stored[each].pages]

    def checked(self, review: Review, entry: Mapping[str, Any], item: Item) -> Judged:
        ledger = review.ledger()
        report = report_of(review, ledger, _files_shown(ledger, item))
        verdict = stated_verdict(entry, self.protocol)
        if not verdict.quote:
            if verdict.label != "unclear":
                raise Fault("the quote is missing")
            return Judged(verdict)
        page = _cited_page(entry)
        if not item.scan_pages:
            if (anchor := report.anchor(verdict.quote, page, whole_words=True)) is None:
                raise Fault("the quote is not in the report, word for word")
            page = anchor.page
        elif not 1 <= page <= item.scan_pages:
            raise Fault(f"the page is not one of 1 to {item.scan_pages}")
        section = (report.place_in_supplement(page), text_in(entry, "section"))
        return Judged(verdict._replace(page=page, section=": ".join(filter(None, section))))

    def keep(
        self, review: Review, found: Sequence[tuple[Item, Judged]], model: str, call: Call
    ) -> None:
        # Only Claude is sent documents, so any other answer on a scan was made up.
        seen = [each for each in found if not each[0].scan_pages or call.provider != "openai"]
        super().keep(review, seen, model, call)


def _item(ledger: Ledger, record: Record, report: Report) -> Item:
    scan = report.parts[0].stored.scan
    sources = ledger.catalogue.sources_of[record.id]
    return Item(
        record.id,
        "This report is a scan, and is attached as a document." if scan else report.text,
        source=ledger.attachments.holder(sources) or record.lead_source,
        saw_abstract=True,
        document=" ".join(part.file.sha256 for part in report.parts),
        scan_pages=len(report.pages) if scan else 0,
    )


def _files_shown(ledger: Ledger, item: Item) -> list[Attachment]:
    record = ledger.catalogue.record_of.get(item.source, 0)
    attached = {file.sha256: file for file in ledger.pdfs(record)}
    if not attached.keys() >= set(item.document.split()):
        raise Fault("the PDF was replaced after the question was asked")
    return [attached[sha256] for sha256 in item.document.split()]


def _cited_page(entry: Mapping[str, Any]) -> int:
    with suppress(ValueError):
        return int(str(entry.get("page")).removesuffix(".0"))
    return 0


class FullTextJob(Job):
    NAME = "fulltext"
    IS_COMMAND = True
    STAGE = FT

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        if missing := read_status(review, ledger, TA).missing:
            raise UserError(
                "AI reviewers read full texts only once title/abstract screening is complete. "
                f"Finish that first: {'; '.join(missing)}."
            )
        ledger.confirmed_protocol(FT)

    def reviewers(self, review: Review, ledger: Ledger) -> Mapping[str, ReportReader]:
        protocol = ledger.confirmed_protocol(FT)
        return {role: ReportReader(protocol, role) for role in SEATS if protocol.model_sits(role)}

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        outcomes = ((record, ledger.outcome(record, FT)) for record in FT.candidates(ledger))
        wanted = votes_wanted(ledger.confirmed_protocol(FT), outcomes)
        return {
            role: [record for record in wanted[role] if reader.can_read(ledger, record)]
            for role, reader in self.reviewers(review, ledger).items()
        }

    def likely_later(self, review: Review, ledger: Ledger) -> Mapping[str, float]:
        return conflict_share(ledger, ledger.confirmed_protocol(FT))

    def waiting_for_people(self, review: Review, ledger: Ledger) -> int:
        asked = {record for each in self.missing(review, ledger).values() for record in each}
        return len(set(read_status(review, ledger, FT).having("pending", "sought")) - asked)
