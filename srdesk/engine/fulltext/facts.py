"""What people state about reports. Each names sources, so it follows merges and splits."""

from srdesk.engine.model.facts import Fact


class RetrievalStated(Fact):
    """That reports could not be got, or that they are sought again. The latest one stands."""

    KIND = "retrieval_stated"

    sources: tuple[int, ...]
    not_retrieved: bool
    reason: str = ""


class PdfUnpaired(Fact):
    """A stored file that waits for a person to say whose it is, or that they have set aside."""

    KIND = "pdf_unpaired"

    sha256: str
    name: str
    why: str
    candidates: tuple[int, ...] = ()  # records, the likeliest first
    set_aside: bool = False


class ReportsGrouped(Fact):
    """That reports describe one study; or, with `apart`, that each leaves its group."""

    KIND = "reports_grouped"

    sources: tuple[int, ...]
    apart: bool = False
