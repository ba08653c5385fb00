"""Reading the votes in an export of Rayyan, Covidence or ASReview."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import Citation, Label, Row
from srdesk.engine.progress import Progress
from srdesk.engine.records.importing import preview_files, refuse_unreadable

CovidenceList = Literal["irrelevant", "full-text", "included", "excluded"]
COVIDENCE_LISTS: dict[CovidenceList, str] = {
    "irrelevant": "Irrelevant: excluded on title and abstract",
    "full-text": "Full text review: advanced, and not yet assessed",
    "included": "Included after full-text review",
    "excluded": "Excluded at full-text review",
}
COVIDENCE_TEAM, ASREVIEW_USER = "Covidence team", "ASReview user"

_RAYYAN_VOTES = re.compile(r"RAYYAN-INCLUSION:\s*\{(.*?)(?:\}|$)", re.IGNORECASE | re.DOTALL)
_RAYYAN_VOTE = re.compile(r'"((?:[^"\\]|\\.){1,200})"\s*=>\s*"([^"]{0,40})"')
_RAYYAN_REASONS = re.compile(r"RAYYAN-EXCLUSION-REASONS:([^|]*)", re.IGNORECASE)
_RAYYAN_LABELS: dict[str, Label] = {
    "included": "include",
    "maybe": "unclear",
    "excluded": "exclude",
}
_COVIDENCE_REASON = re.compile(r"Exclusion reason:([^;\n]*)", re.IGNORECASE)
_ASREVIEW_COLUMNS = ("asreview_label", "included", "label_included")
_ASREVIEW_NOTE = re.compile(r"\bASReview_(ir)?relevant\b", re.IGNORECASE)
_ASREVIEW_LABELS: dict[str, Label] = {"1": "include", "0": "exclude"}
_UNSEEN = ("", "-1", "NaN", "NA")  # as ASReview, pandas and R write it


class ListNeeded(UserError):
    """A Covidence export does not say which of its lists it is."""


class Said(NamedTuple):
    reviewer: str
    label: Label
    reasons: tuple[str, ...] = ()


class VotedRow(NamedTuple):
    sha256: str  # of its file
    file: str
    position: int
    citation: Citation
    votes: tuple[Said, ...]


@dataclass(frozen=True)
class OtherVotes:
    name: str
    tool: str
    rows: tuple[VotedRow, ...]
    covidence_list: CovidenceList | None = None

    @property
    def reviewers(self) -> Counter[str]:
        """Each one's number of votes, in the order in which they appear."""
        return Counter(said.reviewer for row in self.rows for said in row.votes)

    @property
    def reasons(self) -> Counter[str]:
        return Counter(each for row in self.rows for said in row.votes for each in said.reasons)


def read_other_votes(
    path: Path, covidence_list: CovidenceList | None = None, progress: Progress | None = None
) -> OtherVotes:
    files = preview_files([path], progress)
    # Rayyan's download has a log of edits beside the articles.
    files = [each for each in files if each.records] if path.is_dir() or len(files) > 1 else files
    refuse_unreadable(files)
    rows, tool = [], ""
    for file in files:
        header = {name.casefold(): name for name in (file.columns.names if file.columns else ())}
        # A labelled data set keeps its own `included` beside what was decided in ASReview.
        column = next((header[name] for name in _ASREVIEW_COLUMNS if name in header), "")
        for position, row in enumerate(file.rows(), 1):
            try:
                found, votes = _votes_in(row, column, covidence_list)
            except ValueError as error:
                raise UserError(
                    f"{file.name}, record {position}: {error}. Export the votes again. Nothing "
                    "was imported."
                ) from None
            if votes:
                tool = tool or found
                rows.append(VotedRow(file.sha256, file.name, position, row.citation, votes))
    if not rows:
        raise ListNeeded(
            f"{path.name} holds no votes of Rayyan or ASReview. Export it with the decisions; or, "
            "if it is from Covidence, say which list it is."
        )
    return OtherVotes(path.name, tool, tuple(rows), covidence_list)


def _votes_in(
    row: Row, column: str, covidence_list: CovidenceList | None
) -> tuple[str, tuple[Said, ...]]:
    text = " | ".join(value for _, value in row.original)
    if covidence_list:
        reasons = tuple(each.strip(" |") for each in _COVIDENCE_REASON.findall(text)[:1])
        reasons = tuple(filter(None, (each.partition(" | ")[0] for each in reasons)))
        if covidence_list in ("irrelevant", "excluded"):
            return "Covidence", (Said(COVIDENCE_TEAM, "exclude", reasons),)
        return "Covidence", (Said(COVIDENCE_TEAM, "include"),)
    if found := _RAYYAN_VOTES.findall(text):
        return "Rayyan", tuple(_rayyan(found[-1], text))
    label = _asreview(row, column, text)
    return "ASReview", (Said(ASREVIEW_USER, label),) if label else ()


def _rayyan(votes: str, text: str) -> Iterator[Said]:
    listed = _RAYYAN_REASONS.findall(text)
    reasons = tuple(filter(None, (" ".join(r.split()) for r in "".join(listed[-1:]).split(","))))
    pairs = _RAYYAN_VOTE.findall(votes)
    if len(pairs) != votes.count("=>"):
        raise ValueError("its RAYYAN-INCLUSION note is damaged")
    for name, word in pairs:
        if (label := _RAYYAN_LABELS.get(word.strip().casefold())) is None:
            raise ValueError(f"the vote “{word}” is none of Included, Maybe and Excluded")
        with suppress(ValueError):
            name = json.loads(f'"{name}"').encode(errors="replace").decode()
        yield Said(" ".join(name.split()) or "Rayyan user", label, reasons * (label == "exclude"))


def _asreview(row: Row, column: str, text: str) -> Label | None:
    if not column:
        note = _ASREVIEW_NOTE.search(text)
        return None if note is None else "exclude" if note[1] else "include"
    value = re.sub(r"[.,]0+$", "", dict(row.original).get(column, "").strip())
    if value not in (*_ASREVIEW_LABELS, *_UNSEEN):
        raise ValueError(f"{column} is “{value[:40]}”, not 1, 0 or empty")
    return _ASREVIEW_LABELS.get(value)
