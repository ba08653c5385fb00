"""The file that says which of the exported files to open first, and what the others are for."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from textwrap import fill

from srdesk import __version__
from srdesk.engine.files import printable_line
from srdesk.engine.model import FT, TA
from srdesk.engine.reports.count_table import headline
from srdesk.engine.reports.results import Results

GUIDE = "0_read_me_first.txt"
_COLUMNS = 78

_CONTENTS: dict[str, dict[str, str]] = {
    "Open these first": {
        "methods_selection.docx": "The text to paste into the manuscript, with the figure’s "
        "legend. What only you know is marked in yellow.",
        "prisma_flow.pdf": "The PRISMA figure, which the text calls Figure 1.",
        "tables.docx": "The tables, numbered as the text cites them.",
        "supplement.zip": "For the journal: the figure, the tables, the criteria and every vote.",
    },
    "For your reference manager": {
        "1_include.ris": "The included records.",
        "2_unclear.ris": "The unclear records. Those of title/abstract screening go on to "
        "full text too; those of full text await classification.",
        "3_exclude.ris": "The excluded records, each with its reason.",
        "ongoing.ris": "The reports of ongoing studies.",
        "new_only.ris": "Only what this update adds.",
        "PDFs": "The PDFs that the RIS files link to. Keep the folder beside them.",
    },
    "For further work": {
        "extraction_sheet.xlsx": "A row for each included study, with columns to fill in.",
        "screening_log.xlsx": "Every record with its decision, reason and votes.",
        "selection_audit.docx": "The full account of the selection, to answer a referee from.",
        "not_retrieved.csv": "The reports that were not found, for a librarian.",
        "duplicates.csv": "The records that were merged, and why.",
        "audit_report.csv": "The AI’s advice on exclusions.",
    },
    "The same in other formats": {
        "prisma_flow.docx": "The figure with boxes that you can edit in Word.",
        "prisma_flow.png": "The figure as a picture of 300 dpi.",
        "prisma_flow.svg": "The figure for a drawing program.",
        "methods_selection.md": "The text as Markdown.",
        "prisma_counts.md": "The figure’s counts as Markdown.",
        "prisma_counts.json": "The counts for a program to read.",
        "literature_corpus.yaml": "The records that go on, for the Academic Research Skills "
        "suite. You need it only if you use that.",
    },
}


def write_guide(results: Results, files: Collection[str], notes: Sequence[str], path: Path) -> None:
    """For the last stage of an export, naming only what was written."""
    text = "\n\n".join(filter(None, _parts(results, files, notes)))
    path.write_text(text + "\n", "utf-8-sig")


def _wrapped(text: str, first: str = "", rest: str = "") -> str:
    return fill(
        printable_line(text), _COLUMNS, initial_indent=first, subsequent_indent=rest,
        break_long_words=False, break_on_hyphens=False,
    )  # fmt: skip


def _parts(results: Results, files: Collection[str], notes: Sequence[str]) -> Iterator[str]:
    written = {name.partition("/")[0] for name in files}
    yield _wrapped(results.title)
    yield _wrapped(results.notice)
    yield _wrapped(
        f"{headline(results)} Exported by srdesk {__version__} on {results.made_at:%Y-%m-%d}."
    )
    if results.stage is TA:
        yield _wrapped(
            "These files end at title/abstract screening. Once the full texts are assessed, "
            f"the manuscript needs those that start with {FT.prefix}_."
        )
    elif any(name.startswith(f"{TA.prefix}_") for name in written):
        yield _wrapped(
            f"The manuscript needs only the files that start with {FT.prefix}_, whose figure and "
            f"text cover both stages. Those with {TA.prefix}_ end at title/abstract screening: "
            "look there for a record that was excluded at that stage."
        )
    for heading, contents in _CONTENTS.items():
        named = ((f"{results.prefix}_{name}", about) for name, about in contents.items())
        lines = [f"{n}\n{_wrapped(about, '    ', '    ')}" for n, about in named if n in written]
        yield "\n".join((heading.upper(), *lines))
    if notes:
        yield "\n".join(("BEFORE YOU USE THEM", *(_wrapped(each, "- ", "  ") for each in notes)))
