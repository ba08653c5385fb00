"""Which database a record or a file came from, as far as its own fields tell."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

from srdesk.engine.model import ImportKind

# Tried in order on lower-case text. A platform's own marks come before the names of databases,
# since Embase also says "Medline" of the records that it shares with it.
_MARKS = {
    "Cochrane CENTRAL": r"cochranelibrary\.com/central|\bcn-[0-9]{8}|^central\b",
    "Cochrane Library": r"cochranelibrary\.com|^cochrane\b",
    "Embase": r"embase|[?&]d=e(?:med|mex|mcl|mct|mez)",
    "Scopus": r"scopus|\b2-s2\.0-",
    "Zoological Record": r"\bzoorec:",
    "Web of Science": r"\b(?:wos|isi):|web ?of ?(?:science|knowledge)|^wos\b|^savedrecs",
    "Ovid MEDLINE": r"ovid medline|[?&]d=(?:med|prem|mes|pmnm|ppez)",
    "PsycINFO": r"psyc?h? ?info|[?&]d=psy|\bpsyh\b",
    "CINAHL": r"cinahl|\b(?:ccm|rzh|c8h|cin20|jlh|cul)\b",
    "ERIC": r"\beric\b",
    "CAB Abstracts": r"\bcab (?:abstracts|direct)|^cabi?$|[?&]d=cab",
    "Academic Search": r"academic search|\b(?:aph|a9h|asn|afh)\b",
    "PubMed": r"^(?:nlm|pubmed)\b",
    "MEDLINE": r"\bmedline\b|\b(?:cmedm|mdc|mnh)\b",
    "IEEE Xplore": r"ieee ?xplore|^ieee\b",
    "ACM Digital Library": r"dl\.acm\.org|^association for computing machinery|^acm\b",
    "AIS eLibrary": r"aisel\.aisnet\.org",
    "ClinicalTrials.gov": r"clinicaltrials\W?gov|^ctg\b",
    "WHO ICTRP": r"\bictrp|trialsearch\.who\.int",
    "Google Scholar": r"scholar\.google|^google scholar",
    "ScienceDirect": r"^sciencedirect",
    "ProQuest": r"proquest",
    "EBSCOhost": r"ebsco",
    "Ovid": r"ovid(?:sp)?\.",
}
_PATTERNS = {name: re.compile(marks, re.MULTILINE) for name, marks in _MARKS.items()}
_REGISTERS = ("ClinicalTrials.gov", "WHO ICTRP")
_MARK_LENGTH = 120  # a link says where it leads at its start
_CLEAR_MAJORITY = 0.8

KNOWN_DATABASES = tuple(sorted(_MARKS, key=str.casefold))
# Where a record's accession number is its PMID.
MEDLINE_DATABASES = ("PubMed", "MEDLINE", "Ovid MEDLINE")


def database_of(marks: Iterable[str]) -> str:
    text = "\n".join(mark[:_MARK_LENGTH] for mark in marks).lower()
    if not text:
        return ""
    return next((name for name, pattern in _PATTERNS.items() if pattern.search(text)), "")


def database_of_file(name: str, tally: Counter[str]) -> str:
    """What most of its records say, else what its name says, else its name."""
    commonest, count = tally.most_common(1)[0]
    if commonest and count >= _CLEAR_MAJORITY * tally.total():
        return commonest
    stem = PurePosixPath(name).stem
    return database_of([*re.split(r"[\W_0-9]+", stem), re.sub("[_-]", " ", stem)]) or stem


def kind_of(database: str) -> ImportKind:
    return "register" if database in _REGISTERS else "database"
