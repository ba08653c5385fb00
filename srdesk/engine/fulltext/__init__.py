"""PDFs: finding each one's record, anchoring quotes in it, and grouping reports into studies."""

from srdesk.engine.fulltext.anchors import Anchor, Spot, rectangles
from srdesk.engine.fulltext.downloads import DownloadFolder, pick_up
from srdesk.engine.fulltext.pairing import PdfUnpaired, detach, pair, pdf_files, set_aside, unpaired
from srdesk.engine.fulltext.pdf_import import Filed, collect_pdfs, pdfs_among, read_map
from srdesk.engine.fulltext.report import Report, read_report, report_of
from srdesk.engine.fulltext.retrieval import (
    give_up_on_the_rest,
    is_retrieved,
    link_to,
    not_retrieved,
    sought_reports,
    state_retrieval,
    unfound_records,
    write_not_retrieved_csv,
)
from srdesk.engine.fulltext.studies import (
    Suggestion,
    group_reports,
    registrations_of,
    studies_of,
    suggest_studies,
)
from srdesk.engine.fulltext.study_details import (
    Study,
    choose_primary,
    name_study,
    ongoing_reports,
    read_studies,
    state_ongoing,
    usual_name,
)
