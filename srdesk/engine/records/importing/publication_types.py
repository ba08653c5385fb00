"""Codes for publication types, as words that a reviewer can read."""

import re

from rispy.config import TYPE_OF_REFERENCE_MAPPING

JOURNAL_ARTICLE = "Journal Article"


# RIS, Web of Science, BibTeX, Zotero and CSL.
_KIND_CODES = {
    JOURNAL_ARTICLE: "jour jfull ejour j article journalarticle journal article-journal "
    "journal-article",
    "Conference Paper": "conf cpaper c inproceedings conference conferencepaper paper-conference "
    "proceedings-article",
    "Book": "b book",
    "Book Section": "chap echap inbook incollection booksection chapter book-chapter",
    "Thesis": "thes thesis phdthesis mastersthesis",
    "Report": "rprt techreport report",
    "Patent": "p pat",
    "Web Page": "elec web online webpage",
    "": "gen generic misc s document",
}
_KINDS = {code.lower(): name for code, name in TYPE_OF_REFERENCE_MAPPING.items()} | {
    code: name for name, codes in _KIND_CODES.items() for code in codes.split()
}

# The PubMed types that matter to screening. EndNote keeps them only as lines of its notes.
_TYPES_IN_NOTES = re.compile(
    r"^(?:Case Reports|Clinical Trial(?: Protocol|, Phase I{1,3}V?)?|Comment|Comparative Study"
    r"|Congress(?:es)?|Controlled Clinical Trial|Editorial|Letter|Meta-Analysis|Multicenter Study"
    r"|News|Observational Study|(?:Practice )?Guideline|Preprint|Published Erratum"
    r"|Randomized Controlled Trial|Retracted Publication|Retraction of Publication"
    r"|(?:Systematic )?Review|Conference (?:Abstract|Paper)|Meeting Abstract)$",
    re.MULTILINE,
)


def kind(code: str) -> str:
    return _KINDS.get(code.lower(), code)


def types_in_notes(notes: list[str]) -> list[str]:
    return [name for note in notes if "\n" in note for name in _TYPES_IN_NOTES.findall(note)]
