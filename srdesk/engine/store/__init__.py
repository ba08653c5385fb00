"""The review file. All SQL is here."""

from srdesk.engine.store.backups import Backup, all_backups
from srdesk.engine.store.calls import (
    Exchange,
    Spending,
    add_call,
    add_reply,
    all_exchanges,
    charges,
    exchange_named,
    latest_answered,
    read_answer,
    read_request,
    read_spending,
    troubled_calls,
    unanswered_calls,
    with_faults,
)
from srdesk.engine.store.copies import restore
from srdesk.engine.store.drafts import load_draft, save_draft
from srdesk.engine.store.pdfs import add_pdf, copy_pdf, pdf_bytes, pdf_pages
from srdesk.engine.store.review import SUFFIX, Review
from srdesk.engine.store.sources import (
    add_placements,
    add_sources,
    identifiers,
    match_reasons,
    original_fields,
    read_record,
    read_records,
    read_sources,
    search_sources,
    source_ranges,
    sources_mentioning,
    sources_with_identifier,
    sources_without_abstract,
)
from srdesk.engine.store.votes import add_votes, entry_times
from srdesk.engine.store.warnings import file_warnings
