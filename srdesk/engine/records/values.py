"""Single values as exports spell them, each brought to one spelling."""

import html
import re
import unicodedata
from urllib.parse import unquote

TRIAL_REGISTRATION = "Trial registration"  # the publication type of a register's entry
# The keywords in which srdesk's exports carry their decision.
DECISION_KEYWORD = re.compile(
    r"(?:TA|FT)-(?:Include|Unclear|Exclude|Ongoing|Provisional|Pending)(?:-\S+)?"
)

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\ufeff\ud800-\udfff\ufffe\uffff]")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,9});")
# Only known elements, since "a<b and c>d" is mathematics.
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|\w+))*\s*/?>"""
_BLOCK_TAG = re.compile(
    r"</?(?:jats:)?(?:p|br|div|h[1-6]|li|ul|ol|sec|title|abstracttext)" + _ATTRIBUTES, re.I
)
_INLINE_TAG = re.compile(
    r"</?(?:(?:jats|mml):[\w-]+|[abiu]|em|strong|su[bp]|inf|italic|bold|underline|scp?|span|small"
    r"|ovl|cite|it|tex|tex-math|inline-formula|formula)" + _ATTRIBUTES,
    re.I,
)

_NO_ABSTRACT = re.compile(
    r"\W*(?:abstracts?\W+)?(?:"
    r"(?:there is )?no (?:abstract|summary)(?: is| was)?(?: available| provided| found| present)?"
    r"|(?:is )?(?:not |un)(?:available|provided|applicable|required|included)"
    r"|(?:this|the) \w+ (?:does not (?:have|include|contain) an|has no) abstract"
    r"|without abstract|abstract|n/?a|none"
    r")?(?: for this \w+)?\W*",
    re.I,
)
_ONLY_COPYRIGHT = re.compile(
    r"Copyright of .{1,300}? is the property of|\W*(?:Copyright )?(?:©|\(c\))"
)
_LONGEST_NOTICE = 200

_DOI = re.compile(r"(?<![0-9])10\.[0-9]{4,9}(?:\.[0-9]+)*/\S+")
# What exports glue on: another link, another DOI, or a query.
_AFTER_DOI = re.compile(r"https?://|[;,|](?:doi:)?10\.[0-9]{4,9}/|[?&]\w+=|\[doi\]")
_DOI_LINK = re.compile(r"https?://(?:dx\.|www\.)?doi\.org/\S+", re.I)
_PMID = re.compile(
    r"(?:pmid|pubmed(?: id)?|medline|nlm)?[: ]*0*([1-9][0-9]{0,8})(?:\.0)?(?:$|[\s;(]|, ?[a-z])",
    re.I,
)
_PUBMED_LINK = re.compile(
    r"(?:ncbi\.nlm\.nih\.gov/pubmed|pubmed\.ncbi\.nlm\.nih\.gov)/([1-9][0-9]{0,8})\b"
)
_YEAR = re.compile(r"(?<![0-9])(1[5-9][0-9]{2}|20[0-9]{2})(?:[01][0-9](?:[0-3][0-9])?)?(?![0-9])")
_GROUPED_DIGITS = re.compile(r"[0-9]{1,3}(?:[,. '][0-9]{3})+")
_DECIMAL_ZERO = re.compile(r"(?<=[0-9])[.,]00?$")
_DASHES = re.compile(r" ?[-‐‑‒–—−]+ ?")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# A spreadsheet turns pages 1-12 into a date, and the range cannot be told from it again.
_NOT_PAGES = re.compile(
    rf"[0-9]+-{_MONTH}|{_MONTH}-[0-9]+|[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}"
    r"|no(?:-| pagination )specified|no pagination|n\.?pag(?:-n\.?pag)?",
    re.I,
)
_URL = re.compile(r"https?://\S+?(?=https?://|[;|,]?(?:\s|$)|[;|]http)")


def storable(text: str) -> str:
    """Without what SQLite or UTF-8 cannot hold."""
    return text if text.isprintable() else _UNSTORABLE.sub("", text)


def plain(text: str) -> str:
    """One line of text without markup."""
    if "&" in text:
        for _ in range(2):  # "&amp;lt;" is common after a pass through two programs
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", text))
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(_INVISIBLE.sub("", text).split())


def abstract(text: str) -> str:
    """Empty for a placeholder or a bare copyright notice."""
    text = plain(text)
    if len(text) > _LONGEST_NOTICE:
        is_notice = text.startswith("Copyright of ") and _ONLY_COPYRIGHT.match(text)
    else:
        is_notice = _NO_ABSTRACT.fullmatch(text) or _ONLY_COPYRIGHT.match(text)
    return "" if is_notice else text


def doi(text: str) -> str:
    """The first DOI in a field that is meant to hold the record's own."""
    found = _DOI.search(plain(unquote(text)).replace("\\_", "_"))
    if not found:
        return ""
    bare = _AFTER_DOI.split(found[0].lower(), maxsplit=1)[0].rstrip(".,;\"'")
    for opening, closing in ("()", "[]", "{}"):
        if bare.endswith(closing) and bare.count(closing) > bare.count(opening):
            bare = bare[:-1]
    # CENTRAL gives its own catalogue entry a DOI, which is not the article's.
    return "" if bare.startswith("10.1002/central/") or bare.endswith("/") else bare


def doi_in_link(text: str) -> str:
    link = _DOI_LINK.search(text)
    return doi(link[0]) if link else ""


def pmid(text: str) -> str:
    found = _PMID.match(_ungrouped(text))
    return found[1] if found else pmid_in_link(text)


def pmid_in_link(text: str) -> str:
    found = _PUBMED_LINK.search(text)
    return found[1] if found else ""


def year(text: str) -> int | None:
    found = _YEAR.search(_ungrouped(text))
    return int(found[1]) if found else None


def _plain_digits(text: str) -> str:
    return _DECIMAL_ZERO.sub("", unicodedata.normalize("NFKC", text))


def _ungrouped(text: str) -> str:
    text = _plain_digits(text)
    return re.sub("[^0-9]", "", text) if _GROUPED_DIGITS.fullmatch(text) else text


def number(text: str) -> str:
    """A volume, issue or page. Data-frame libraries write 12 as 12.0."""
    return text if text.isascii() and text.isdigit() else _plain_digits(plain(text))


def pages(first: str, last: str) -> str:
    start, end = (_DASHES.sub("-", number(each)).strip("-") for each in (first, last))
    end = end.rpartition("-")[2]  # some give the whole range as the last page
    joined = (
        f"{start}-{end}" if start and end not in ("", start, "+") and "-" not in start else start
    )
    return "" if _NOT_PAGES.fullmatch(joined) else joined


def url(text: str) -> str:
    found = _URL.search(text)
    return storable(found[0]) if found else ""
