"""Looking things up in PubMed, PMC and OpenAlex, always at the request of a person."""

from srdesk.engine.lookup.abstracts import MissingAbstracts, fill_abstracts, missing_abstracts
from srdesk.engine.lookup.citations import (
    DIRECTIONS,
    Direction,
    chase_citations,
    chases_by_record,
    included_reports,
    unchased,
)
from srdesk.engine.lookup.identify import with_identifier
from srdesk.engine.lookup.library import Library, checked_library, library_link
from srdesk.engine.lookup.open_pdfs import (
    copy_sentence,
    fetch_pdfs,
    fetched_copies,
    pdf_lookups,
    why_sought,
)
from srdesk.engine.lookup.pubmed import Listing
from srdesk.engine.lookup.retractions import check_retractions, last_check, last_checked
from srdesk.engine.lookup.searching import (
    PubmedSearched,
    SavedSearch,
    Searched,
    ServiceFailed,
    checked_query,
    count_hits,
    pubmed_runs,
    saved_searches,
    search_pubmed,
)
from srdesk.engine.lookup.services import Account, save_account, saved_account
from srdesk.engine.lookup.summary import Result, Summary
from srdesk.engine.lookup.works import VERSION_NAMES
