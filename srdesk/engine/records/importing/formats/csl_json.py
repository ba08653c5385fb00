"""CSL-JSON, as Zotero, Mendeley and DOI resolvers write it."""

import re
from collections.abc import Iterator
from typing import TextIO

from srdesk.engine.errors import UserError
from srdesk.engine.records.importing.formats import json_text
from srdesk.engine.records.importing.raw_record import Layout, RawRecord, Reading, draft, values_of

LAYOUT: Layout = {
    "title": ("title", "original-title", "title-short"),
    "abstract": ("abstract",),
    "authors": ("author",),
    "year": ("issued.date-parts", "issued.raw", "issued.literal", "issued"),
    "doi": ("DOI", "doi"),
    "pmid": ("PMID", "pmid"),
    "journal": ("container-title", "container-title-short", "journalAbbreviation", "event-title"),
    "volume": ("volume",),
    "issue": ("issue",),
    "pages": ("page", "page-first"),
    "article_number": ("article-number",),
    "types": ("genre",),
    "kind": ("type",),
    "language": ("language",),
    "keywords": ("keyword", "categories"),
    "url": ("URL", "url"),
    "origin": ("source", "archive", "URL"),
}
# Other JSON has titles and authors too, so it takes a key or a type that only CSL has.
SIGNATURE = re.compile(
    r'\A\s*(?=\[\s*\{|\{\s*")(?s:.*?)"(?:(?:container-title|date-parts)"\s*:|issued"\s*:\s*\{'
    r'|author"\s*:\s*\[\s*\{[^{}]*"(?:family|literal)"'
    r'|type"\s*:\s*"(?:article-journal|paper-conference)")'
)
_PMID_IN_NOTE = re.compile(r"^PMID: ?([0-9]+)", re.MULTILINE)  # where Zotero keeps it
_FAMILY = ("dropping-particle", "non-dropping-particle", "family")


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    for item in json_text.items(stream, reading):
        if isinstance(listed := item.get("author"), list):
            item["author"] = list(map(_name, listed))
        fields = json_text.flattened(item)
        if "title" not in item and any(name.endswith(".title") for name, _ in fields):
            # Read as one record, it would lose all the others.
            raise UserError(
                f"{reading.name} is JSON with its references inside other data, not a CSL-JSON "
                "list. Export them as CSL-JSON, RIS or CSV."
            )
        made = draft(fields, LAYOUT)
        made.parts.setdefault("pmid", _PMID_IN_NOTE.findall("\n".join(values_of(fields, "note"))))
        yield made


def _name(author: object) -> object:
    """A trailing comma marks an organisation."""
    if not isinstance(author, dict):
        return author
    family, given, whole = (
        " ".join(str(author[key]) for key in keys if author.get(key))
        for keys in (_FAMILY, ("given", "suffix"), ("literal", "name"))
    )
    return f"{family}, {given}".strip() if family else f"{whole}," if whole else given
