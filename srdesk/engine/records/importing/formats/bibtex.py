"""BibTeX, parsed an entry at a time so that a broken one cannot take its neighbours with it."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TextIO

from srdesk.engine.records.importing.raw_record import Fields, Layout, RawRecord, Reading, draft

LAYOUT: Layout = {
    "title": ("title", "booktitle"),
    "abstract": ("abstract", "abstractnote"),
    "authors": ("author",),
    "year": ("year", "date", "earlyaccessdate"),
    "doi": ("doi",),
    "pmid": ("pmid", "pubmed_id", "pubmed-id"),
    "journal": ("journal", "journaltitle", "booktitle", "school", "institution"),
    "volume": ("volume",),
    "issue": ("number", "issue"),
    "pages": ("pages",),
    "article_number": ("articleno", "art_number", "article-number"),
    "types": ("type", "document_type"),
    "kind": ("@",),
    "language": ("language", "langid"),
    "keywords": ("author_keywords", "keywords", "keyword", "keywords-plus"),
    "url": ("url",),
    "origin": ("source", "unique-id", "url", "publisher"),
}

SIGNATURE = re.compile(r"^\W{0,3}@[A-Za-z]+ *[{(][^\n=]*(?:[,\n]\s*)?[\w-]+\s*=", re.MULTILINE)
# IEEE Xplore starts an entry right after the closing brace of the last.
_ENTRY_START = re.compile(r"(?:^[\s\ufeff]*|(?<=\})[\s,;\ufeff]*)(?=@[A-Za-z]+ *(?:\{|\([^)\s]*,))")
_UNCOMMENTED_ENTRY = re.compile(r"^[^%\n]*@[A-Za-z]+ *[{(][^\s=,@]*,", re.MULTILINE)
# Databases build keys from names, with their spaces, quotes and commas.
_HEAD = re.compile(r"@([A-Za-z]+) *([{(])(?:[^\n=]*,)?")
_FIELD_LINE = re.compile(r"^[ \t]*([A-Za-z][\w -]{0,40}?)\s*=\s*(?=[{\"0-9])", re.MULTILINE)
_MARK = re.compile(r'\\.|[{}"]|(?<![\w-])([A-Za-z][\w-]{0,40})\s*=\s*(?=[{"\w])')
_PIECE = re.compile(r'(?<!\s)\s*+(\{.*\}|"(?:\\.|[^"\\])*+"|[^#]*[^#\s])\s*+(?:#|$)', re.DOTALL)
_LATEX = re.compile(
    r"""\\(?:[`'^"~=.]|[bcdHkruv](?=[ {])) ?(?:\{\\?[A-Za-z]\}|\\[ij]\b ?|[A-Za-z])"""  # an accent
    r"|\\[A-Za-z]+(?: (?=[a-z]))?|\\.|[{}]|``|''"
)
_MATHEMATICS = re.compile(r"(?<!\\)\$((?=[^$ ]{0,40}[\\^_])[^$]{1,200})\$")
_VERBATIM = frozenset({"doi", "url", "file"})
# Text up to a closing brace is passed over, since an "and" in it is part of a name.
_AND = re.compile(r"(?<![^{}])[^{}]*+\}|((?<!\s)\s++and\s+)", re.IGNORECASE)

# Its complaints are turned into warnings about the file.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    abbreviations: dict[str, str] = {}
    for line, text in _entries(stream):
        head = _HEAD.match(text)
        if not head:
            _skip(text, line or 1, reading)
            continue
        if (kind := head[1].lower()) in ("comment", "preamble"):
            continue
        body = text[head.end() :]
        raw, after = _parsed(f"@entry{head[2]}key,{body}")
        if after:
            _skip(after, line + text.count("\n") - after.count("\n"), reading)
        if raw is None:
            reading.warn("Damaged entries were read as far as possible", f"line {line}")
            raw = _salvaged(body)
        given = [(name.lower(), _unwrapped(value, abbreviations)) for name, value in raw]
        if kind == "string":
            abbreviations.update(given)
        else:
            yield draft([("@", kind), *_decoded(given)], LAYOUT)


def _skip(text: str, line: int, reading: Reading) -> None:
    line += text.count("\n", 0, len(text) - len(text.lstrip()))
    reading.skipped(len(text.strip()), line)
    if _UNCOMMENTED_ENTRY.search(text):
        cause = "Entries behind other text were not read; start each on a line of its own"
        reading.warn(cause, f"line {line}")


def _entries(stream: TextIO) -> Iterator[tuple[int, str]]:
    first, lines = 0, []
    for number, line in enumerate(stream, 1):
        before, *started = _ENTRY_START.split(line) if "@" in line else [line]
        lines.append(before)
        for text in filter(None, started):
            yield first, "".join(lines)
            first, lines = number, [text]
    yield first, "".join(lines)


def _parsed(text: str) -> tuple[Fields | None, str]:
    """The entry's fields unless it is damaged, and the text after it."""
    from bibtexparser.entrypoint import parse_string  # slow to load, and seldom needed

    block, *after = parse_string(text, parse_stack=[]).blocks
    entry: Any = getattr(block, "ignore_error_block", block)  # a field given twice does no harm
    # One closing brace too many ends an entry early, and leaves its other fields behind it.
    if entry is None or any(_FIELD_LINE.search(each.raw or "") for each in after):
        return None, ""
    # Stray text after a field's comma ends up in front of the next one's name.
    named = ((field.key.rpartition("\n")[2].strip(), field.value) for field in entry.fields)
    fields = [field for name, value in named for field in _unglued(name, value)]
    return fields, text[len(block.raw or "") :] if after else ""


def _unglued(name: str, value: str) -> Iterator[tuple[str, str]]:
    """Where the comma after a field is missing, the next fields arrive as part of its value."""
    depth = start = 0
    quoted = False
    for mark in _MARK.finditer(value) if "=" in value else ():
        if mark[0] in "{}":
            depth += 1 if mark[0] == "{" else -1
        elif mark[0] == '"' and not depth:
            quoted = not quoted
        elif mark[1] and not depth and not quoted and value[start : mark.start()].strip():
            yield name, value[start : mark.start()].strip()
            name, start = mark[1], mark.end()
    yield name, value[start:].strip()


def _salvaged(body: str) -> Fields:
    """Databases write one field to a line."""
    _, *pieces = _FIELD_LINE.split(body)
    bare = (value.strip('{}", \t\n') for value in pieces[1::2])
    return [(name, f"{{{value}}}") for name, value in zip(pieces[::2], bare, strict=True)]


def _unwrapped(value: str, abbreviations: dict[str, str]) -> str:
    return "".join(
        piece[1:-1] if piece[0] in '{"' else abbreviations.get(piece.lower(), piece)
        for piece in _PIECE.findall(value)
    )


def _decoded(given: Fields) -> Iterator[tuple[str, str]]:
    for name, value in given:
        if name in _VERBATIM:
            yield name, re.sub(r"[{}]|\\(?=\W|_)", "", value)
        elif name == "author":
            yield from ((name, _author(each)) for each in _names(value.strip()))
        else:
            yield name, _text(value)


def _names(listed: str) -> Iterator[str]:
    start = 0
    for found in _AND.finditer(listed):
        if found[1]:
            yield listed[start : found.start()]
            start = found.end()
    yield listed[start:]


def _author(value: str) -> str:
    name = _text(re.sub(r"(?<!\\)~", " ", value))
    is_organisation = re.fullmatch(r"\{[^{},]*\}", value)
    return f"{name}," if is_organisation else name


def _text(value: str) -> str:
    if "$" in value:
        value = _MATHEMATICS.sub(lambda found: re.sub(r"(?<!\\)[\^_]", "", found[1]), value)
    return " ".join(_LATEX.sub(lambda found: _character(found[0]), value).split())


@lru_cache(maxsize=4096)
def _character(latex: str) -> str:
    """Command by command: given a whole abstract, LaTeX would take "95% CI" for a comment."""
    if latex in "{}":
        return ""
    if len(latex) == 2 and latex[1] in "&%$#_{}":
        return latex[1]
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        text = str(LatexNodes2Text().latex_to_text(f"{latex.strip()}{{}}"))
    except (IndexError, KeyError, TypeError, ValueError):  # a command that wanted more arguments
        return ""
    # After a letter such as \o the space only ends the command.
    return text if text.isalpha() and text.lower() < "\u0250" else text + " " * (latex[-1] == " ")
