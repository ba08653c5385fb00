"""The exported files, with one writer for each."""

from srdesk.engine.reports.deliverables.export_set import Choices, Exported, Note, export
from srdesk.engine.reports.deliverables.ris_files import write_sought_ris
from srdesk.engine.reports.deliverables.selection import write_selection_ris, write_selection_table
from srdesk.engine.reports.deliverables.supplement import Extra
