"""Text with a label in front of each value. The labels are read as a table's columns are."""

import re
from collections.abc import Iterator
from typing import TextIO

from srdesk.engine.records.importing.formats import columns
from srdesk.engine.records.importing.formats.tagged import Syntax, scan
from srdesk.engine.records.importing.raw_record import RawRecord, Reading, draft

NOTEEXPRESS = re.compile(
    r"^\W{0,3}\{(?:Reference Type|Title|文献类型|题录类型)\} ?[:：]", re.MULTILINE
)
CNKI = re.compile(r"^\W{0,3}(?:SrcDatabase-来源库|Title-题名) ?[:：]", re.MULTILINE)

_NOTEEXPRESS_SYNTAX = Syntax(
    tag=re.compile(r"\s*\{([^{}]{1,40})\} ?[:：](.*)"),
    once=("Reference Type", "Title", "文献类型", "题录类型", "题名", "标题"),
    list_tags=("Author", "Keywords"),
)
_CNKI_SYNTAX = Syntax(
    tag=re.compile(r"([A-Za-z]{2,20}-(?:[\u4e00-\u9fff]{1,12}|DOI|ISSN)) ?[:：](.*)"),
    once=("SrcDatabase-来源库", "Title-题名"),
)


def read_noteexpress(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    for fields in scan(stream, _NOTEEXPRESS_SYNTAX, reading):
        yield draft(fields, columns.layout_for(tuple(dict(fields))))


def read_cnki(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    for fields in scan(stream, _CNKI_SYNTAX, reading):
        made = draft(fields, columns.layout_for(tuple(dict(fields))))
        made.parts["origin"] = ["CNKI"]
        yield made
