"""The figure as a Mermaid flowchart."""

import re
from collections.abc import Iterator
from itertools import pairwise

from srdesk.engine.reports.figure.boxes import STEPS, Box, Diagram

# Anything else could be taken for Mermaid's syntax, HTML or Markdown.
_SPECIAL = re.compile(r"[^\w ,.()=/…-]|_")


def mermaid(diagram: Diagram) -> Iterator[str]:
    yield "flowchart TD"
    if diagram.notice:
        yield f'    notice["{_escaped(diagram.notice)}"]'
    yield _node("included", diagram.included)
    if diagram.previous and diagram.total:
        yield _node("previous", diagram.previous)
        yield _node("total", diagram.total)
        yield from ("    previous --> total", "    included --> total")
    for prefix, branch in zip(("", "other_"), diagram.branches, strict=False):
        for step, row in branch.rows.items():
            yield _node(prefix + step, row.main)
            for place, side in enumerate(row.sides, 1):
                yield _node(f"{prefix}{step}_{place}", side)
                yield f"    {prefix}{step} --> {prefix}{step}_{place}"
        chain = [*(prefix + step for step in STEPS), "included"]
        yield from (f"    {upper} --> {lower}" for upper, lower in pairwise(chain))


def _node(name: str, box: Box) -> str:
    return f'    {name}["{"<br/>".join(_escaped(line.text) for line in box.lines)}"]'


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda found: f"#{ord(found[0])};", text.replace("\xa0", " "))
