"""Reading and writing files other than the review itself."""

from srdesk.engine.files.edits import Edits
from srdesk.engine.files.locks import claimed, claimed_from_all
from srdesk.engine.files.output_files import (
    files_under,
    markdown_text,
    printable,
    printable_line,
    replacing,
    write_csv,
    write_whole,
)
from srdesk.engine.files.synced_folders import on_network_drive, syncing_service
from srdesk.engine.files.tables import (
    HEADER_WITHIN_ROWS,
    Line,
    Table,
    open_table,
    read_table,
    table_from,
)
from srdesk.engine.files.text_files import read_bytes, read_text, text_stream
