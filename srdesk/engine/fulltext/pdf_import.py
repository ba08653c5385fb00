"""Taking in PDFs. Each is stored, and either given to its record or kept for a person to pair."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Literal, NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.files import read_bytes, read_table
from srdesk.engine.fulltext.first_pages import Front, read_front
from srdesk.engine.fulltext.pairing import PdfUnpaired, attach, holders, unpaired
from srdesk.engine.fulltext.pdf_matching import Match, PdfMatcher
from srdesk.engine.fulltext.studies import registrations_in
from srdesk.engine.model import Attachment, Ledger, Matched, Page, PdfStored, format_id
from srdesk.engine.pdf import Pdf
from srdesk.engine.progress import Progress
from srdesk.engine.records import storable
from srdesk.engine.store import Review, add_pdf, pdf_pages

LIMIT_MB, MOST_FILES = 200, 10_000
_SUPPLEMENT = re.compile(
    r"suppl(?!ementation)|appendi|annex|additional.?file|(?<![a-z])(?:esm|supp|mmc\d+|si)(?![a-z])"
    r"|[_ .-]s0*\d{1,2}$",
    re.IGNORECASE,
)
_BY_PERSON: tuple[Matched, ...] = ("map", "ID in name", "hand")

Became = Literal["report", "supplement", "replaced", "unchanged", "unpaired", "refused"]


class Filed(NamedTuple):
    name: str
    became: Became
    record: int | None = None
    how: str = ""
    note: str = ""


def named_as_supplement(path: Path) -> bool:
    return bool(_SUPPLEMENT.search(path.stem))


def pdfs_among(paths: Sequence[Path]) -> list[Path]:
    """Reports before supplements, so that the first file of a record is its report."""
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise UserError(f"There is no file or folder {path}. Check the name.")
        inside = (each for each in path.rglob("*.[pP][dD][fF]") if not each.name.startswith("."))
        found += islice(filter(Path.is_file, inside), MOST_FILES + 1) if path.is_dir() else [path]
    if len(found) > MOST_FILES:
        raise UserError(f"There are over {MOST_FILES:,} PDFs. Choose only the review's folder.")
    return sorted(set(found), key=lambda each: (named_as_supplement(each), len(each.name), each))


def read_map(path: Path, ledger: Ledger, files: Sequence[Path]) -> dict[Path, list[int]]:
    """From a table with the columns id and pdf, in the table's order."""

    def key(path: Path | PureWindowsPath) -> tuple[str, ...]:
        text = unicodedata.normalize("NFC", path.as_posix()).casefold()
        return tuple(text.removesuffix(".pdf").split("/"))

    named: dict[str, list[Path]] = {}
    for file in files:
        named.setdefault(key(file.absolute())[-1], []).append(file)
    mapped: dict[Path, list[int]] = {}
    for line, row in read_table(path, ("id", "pdf"), limit_mb=10):
        if not row.get("pdf"):
            continue
        where, wanted = f"{path.name}, line {line}", key(PureWindowsPath(row["pdf"]))
        if (record := ledger.catalogue.named(row.get("id", ""))) is None:
            raise UserError(f"{where}: this review has no record “{row.get('id', '')[:40]}”.")
        found = named.get(wanted[-1], [])
        found = [each for each in found if key(each.absolute())[-len(wanted) :] == wanted] or found
        if len(found) != 1:
            count = "several files" if found else "no file"
            raise UserError(f"{where}: the folder has {count} named “{row['pdf'][:200]}”.")
        mapped.setdefault(found[0], []).append(record)
    return mapped


def collect_pdfs(
    review: Review,
    files: Sequence[Path],
    mapped: Mapping[Path, Sequence[int]] = {},
    progress: Progress | None = None,
    *,
    how: Matched = "map",
    as_supplement: bool = False,
    replace: bool = True,
) -> list[Filed]:
    """Each file is an action of its own, so stopping keeps those that are done.

    With `replace`, a mapped file or a namesake takes the report's place. Any other file that
    would, waits for a person.
    """
    progress, matcher = progress or Progress(), PdfMatcher(review, review.ledger())
    filed: list[Filed] = []
    given: set[int] = set()  # records whose report is among these files
    for done, path in enumerate(dict.fromkeys([*mapped, *files])):
        name = storable(path.name)
        progress.checkpoint(f"Reading {name}", done, len(files))
        try:
            data = read_bytes(path, LIMIT_MB)
        except UserError as error:
            filed.append(Filed(name, "refused", note=str(error)))
            continue
        stored, pages = read_pdf(review, data)
        fronts = read_front(pages)
        matches = [Match((record,), how) for record in mapped.get(path, ())]
        is_supplement = as_supplement or named_as_supplement(path)
        with review.writing():
            if review.ledger().attachments.stored.get(stored.sha256) != stored:
                add_pdf(review, stored.sha256, data, pages)
                review.append(stored)
            for match in matches or [matcher.match(path.stem, fronts)]:
                file = _File(name, stored, fronts, is_supplement, replace)
                filed.append(_file(review, matcher, file, match, given))
    return filed


def read_pdf(review: Review, data: bytes) -> tuple[PdfStored, list[Page]]:
    sha256 = hashlib.sha256(data).hexdigest()
    if (known := review.ledger().attachments.stored.get(sha256)) and not known.trouble:
        return known, pdf_pages(review, sha256)
    try:
        pdf = Pdf.of(data)
        pages, repaired = pdf.pages(), pdf.outline().repaired
    except UserError as error:
        return PdfStored(sha256=sha256, size=len(data), trouble=str(error)), []
    pictured = tuple(number for number, page in enumerate(pages, 1) if page.pictured)
    with_text = sum(bool(page.words) and not page.pictured for page in pages)
    # A repaired file opens, but one that was cut short lacks text that might have decided.
    cut_short = repaired and b"%%EOF" not in data[-2048:]
    stored = PdfStored(
        sha256=sha256,
        size=len(data),
        pages=len(pages),
        pictured=pictured,
        scan=len(pictured) >= with_text,
        trouble="The PDF is cut short. Download it again." if cut_short else "",
        registrations=registrations_in(" ".join(page.text for page in pages[:4])),
    )
    return stored, pages


class _File(NamedTuple):
    name: str
    stored: PdfStored
    fronts: Sequence[Front]
    is_supplement: bool
    may_replace: bool


def _file(review: Review, matcher: PdfMatcher, file: _File, match: Match, given: set[int]) -> Filed:
    ledger, sha256 = review.ledger(), file.stored.sha256
    holding = holders(ledger).get(sha256, [])
    if holding and (match.how not in _BY_PERSON or match.records[0] in holding):
        record = match.records[0] if match.how in _BY_PERSON else holding[0]
        if ledger.pdfs(record)[0].sha256 == sha256:
            given.add(record)
        return Filed(file.name, "unchanged", record)
    if match.how is None:
        return _unpaired(review, file, match.records, _why_unmatched(file, match))
    record, held = match.records[0], ledger.pdfs(match.records[0])
    namesake = next((each for each in held if each.name == file.name), None)
    named = match.how in _BY_PERSON
    if not held and file.is_supplement and not named:
        why = f"It looks like a supplement, and {format_id(record)} has no report yet."
        return _unpaired(review, file, match.records, why)
    adds = bool(held) and not namesake and (file.is_supplement or (named and record in given))
    replaced = None if adds or not held else namesake or held[0]
    asked_for = file.may_replace and (namesake or match.how in ("map", "hand"))
    if replaced and (file.stored.trouble or record in given or not asked_for):
        why = f"{format_id(record)} already has {replaced.name}. {file.stored.trouble}"
        return _unpaired(review, file, match.records, why.strip())
    warning = "" if adds or file.stored.scan else matcher.doubt(record, file.fronts)
    attachment = Attachment(sha256=sha256, name=file.name, matched=match.how, warning=warning)
    attach(review, record, attachment, instead_of=replaced)
    if not adds:
        given.add(record)
    became: Became = "supplement" if adds else "replaced" if replaced else "report"
    return Filed(file.name, became, record, match.how, file.stored.trouble or warning)


def _why_unmatched(file: _File, match: Match) -> str:
    if match.records:
        return f"It could be {' or '.join(map(format_id, match.records[:4]))}."
    if file.stored.trouble or file.stored.scan:
        return file.stored.trouble or "It is a scan, and its name points to no record."
    return "No record has its DOI or its title."


def _unpaired(review: Review, file: _File, candidates: tuple[int, ...], why: str) -> Filed:
    fact = PdfUnpaired(sha256=file.stored.sha256, name=file.name, why=why, candidates=candidates)
    if fact not in unpaired(review.ledger()):
        review.append(fact)
    return Filed(file.name, "unpaired", note=why)
