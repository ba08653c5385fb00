"""The exported files, with one writer for each."""

from srdesk.engine.reports.deliverables.export_set import Choices, Exported, Note, export
from srdesk.engine.reports.deliverables.ris_files import write_sought_ris
from srdesk.engine.reports.deliverables.supplement import Extra
