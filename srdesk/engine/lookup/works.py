"""A publication as a service describes it."""

import json
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from srdesk.engine.model import Citation, Finding, Row
from srdesk.engine.records import storable

Version = Literal["published", "accepted", "submitted", "unknown"]
# The best first.
VERSION_NAMES: dict[Version, str] = {
    "published": "published version",
    "accepted": "accepted manuscript",
    "unknown": "version not stated",
    "submitted": "submitted version",
}


class Copy(NamedTuple):
    """An open PDF."""

    link: str
    service: str
    version: Version
    licence: str = ""
    md5: str = ""


class Work(NamedTuple):
    row: Row
    other_title: str = ""  # in its original language
    retraction: Finding = "not listed"
    notice: str = ""
    openalex_id: str = ""
    pmcid: str = ""
    copies: tuple[Copy, ...] = ()
    open_page: str = ""  # where it is free to read, though no PDF may be listed

    @property
    def citation(self) -> Citation:
        return self.row.citation


# By each identifier that was answered: its works, or none. One that is left out is unknown.
Listed = Mapping[str, Sequence[Work]]


def json_object(body: bytes) -> dict[str, object]:
    if not isinstance(parsed := json.loads(body), dict):
        raise ValueError("no object")
    return parsed


def value_at(data: object, *path: str) -> object:
    """Any level of a reply may be null or absent."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def text_at(data: object, *path: str) -> str:
    value = value_at(data, *path)
    return storable(str(value)) if type(value) in (str, int) else ""


def list_at(data: object, *path: str) -> list[object]:
    value = value_at(data, *path)
    return value if isinstance(value, list) else []


def xml_root(body: bytes) -> Element:
    try:
        root: Element = fromstring(body)
    except (ParseError, LookupError) as error:  # the second is an unknown encoding
        raise ValueError("no XML") from error
    return root
