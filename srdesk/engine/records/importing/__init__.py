"""Search exports, from files on disk to sources in the review."""

from srdesk.engine.records.importing.databases import KNOWN_DATABASES, kind_of
from srdesk.engine.records.importing.detect_format import FORMAT_NAMES
from srdesk.engine.records.importing.imports import (
    Planned,
    commit_files,
    edit_search,
    import_files,
    imports_of_file,
    plan,
    read_for_import,
    sources_in_file_order,
    undo_import,
    undoable,
)
from srdesk.engine.records.importing.pasted import add_pasted, pasted_id, read_pasted
from srdesk.engine.records.importing.preview import (
    FilePreview,
    preview_files,
    refuse_unreadable,
    with_columns,
)
from srdesk.engine.records.importing.raw_record import CHOOSABLE, Columns, Layout, Part
from srdesk.engine.records.importing.shares import Share
