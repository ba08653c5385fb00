"""The methods text as Markdown and as a Word file."""

import re
from pathlib import Path

from docx.enum.text import WD_COLOR_INDEX

from srdesk.engine.files import markdown_text
from srdesk.engine.reports.deliverables.word_files import new_document
from srdesk.engine.reports.methods.sections import Methods
from srdesk.engine.reports.results import Results

_MARKDOWN_STARTS = {"title": "# ", "heading": "## ", "paragraph": "", "item": "- "}
_WORD_STYLES = {
    "title": "Heading 1",
    "heading": "Heading 2",
    "paragraph": "Normal",
    "item": "List Bullet",
}
# What a person typed may open a paragraph, and must not turn it into a list.
_LIST_START = re.compile(r"^(\d*)([-+.)])(?= )")


def methods_markdown(methods: Methods) -> str:
    lines = []
    for block in methods.blocks:
        text = " ".join(
            f"**{run.text}**" if run.open_slot else markdown_text(run.text)
            for run in methods.runs(block)
        )
        lines.append(_MARKDOWN_STARTS[block.kind] + _LIST_START.sub(r"\1\\\2", text))
    return "\n\n".join(lines) + "\n"


def write_methods_docx(methods: Methods, results: Results, path: Path) -> None:
    document = new_document(results)
    for block in methods.blocks:
        paragraph = document.add_paragraph(style=_WORD_STYLES[block.kind])
        for place, (text, open_slot) in enumerate(methods.runs(block)):
            if place:
                paragraph.add_run(" ")
            written = paragraph.add_run(text)
            if open_slot:
                written.font.highlight_color = WD_COLOR_INDEX.YELLOW
    document.save(str(path))
