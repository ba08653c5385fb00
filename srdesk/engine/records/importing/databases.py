"""Which database a record or a file came from, as far as its own fields tell."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from srdesk.engine.model import ImportKind
from srdesk.engine.records.importing.raw_record import Part

# Tried in order on lower-case text. A platform's own marks come before the names of databases,
# since Embase also says "Medline" of the records that it shares with it.
_MARKS = {
    "Cochrane CENTRAL": r"cochranelibrary\.com/central|\bcn-[0-9]{8}|^central\b"
    r"|central register of controlled|[?&]d=cctr",
    "Cochrane Library": r"cochranelibrary\.com|^cochrane\b|[?&]d=coch",
    "Embase": r"embase|[?&]d=o?e(?:med|mex|mcl|mct|mcz|mez)",
    "Scopus": r"scopus|\b2-s2\.0-",
    "Zoological Record": r"\bzoorec:",
    "Web of Science": r"\b(?:wos|isi):|web ?of ?(?:science|knowledge)|^wos\b|^savedrecs",
    "Ovid MEDLINE": r"ovid medline|[?&]d=(?:med|prem|prmz|mes|pmnm|ppe[mz])",
    "PsycINFO": r"psyc?h? ?info|[?&]d=psy|\bpsyh\b",
    "CINAHL": r"cinahl|\b(?:ccm|rzh|c8h|cin20|jlh|cul)\b",
    "ERIC": r"\beric\b",
    "CAB Abstracts": r"\bcab (?:abstracts|direct)|^cabi?$|[?&]d=cab",
    "Academic Search": r"academic search|\b(?:aph|a9h|asn|afh)\b",
    "PubMed": r"^(?:nlm|pubmed)\b",
    "MEDLINE": r"\bmedline\b|\b(?:cmedm|mdc|mnh)\b",
    "SPORTDiscus": r"sportdiscus|\b(?:s3h|sph)\b",
    "AMED": r"^amed\b|[?&]d=amed",
    "Global Health": r"^global health\b|[?&]d=cagh",
    "Journals@Ovid": r"journals@ovid|[?&]d=(?:y?r?ovft|ppvovft)",
    "CNKI": r"\bcnki\b|知网",
    "Wanfang": r"wanfang|万方",
    "VIP": r"cqvip|维普",
    "SinoMed": r"sinomed",
    "OpenAlex": r"^openalex\b",
    "Dimensions": r"^dimensions\b|app\.dimensions\.ai",
    "Lens": r"^lens$|\blens\.org",
    "SpringerLink": r"^springerlink$",
    "LILACS": r"\blilacs\b",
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
CLEAR_MAJORITY = 0.8
# These host many databases, and one search and one file can span several.
_PLATFORMS = ("EBSCOhost", "Ovid")
_OVID_CODE = re.compile(r"[?&]d=([a-z]+)")
_SEGMENT = re.compile(r"^EBM Reviews - |<.*", re.DOTALL)  # "Embase <1974 to 2026 May 01>"
_LONGEST_NAME = 80

KNOWN_DATABASES = tuple(sorted(_MARKS, key=str.casefold))
# Where a record's accession number is its PMID.
MEDLINE_DATABASES = ("PubMed", "MEDLINE", "Ovid MEDLINE")


def database_of(marks: Iterable[str]) -> str:
    text = "\n".join(mark[:_MARK_LENGTH] for mark in marks).lower()
    if not text:
        return ""
    return next((name for name, pattern in _PATTERNS.items() if pattern.search(text)), "")


def hosted_database(parts: Mapping[Part, Sequence[str]]) -> str:
    """The database that a record of Ovid or EBSCOhost says it is from, and "" for any other."""
    marks = "\n".join(parts.get("origin", ())).lower()
    on_ovid = "ovid" in marks and bool(re.search(r"\bovid", marks))  # not "covid" or "provider"
    if not on_ovid and "ebsco" not in marks:
        return ""
    code = _OVID_CODE.search(marks) if on_ovid else None
    return _hosted(next(iter(parts.get("database", ())), ""), code[1] if code else "", on_ovid)


@lru_cache(maxsize=1024)
def _hosted(stated: str, code: str, on_ovid: bool) -> str:
    name = " ".join(_SEGMENT.sub("", stated).split())[:_LONGEST_NAME]
    for found in (database_of([name]), database_of([f"?d={code}"])):
        if on_ovid and found in MEDLINE_DATABASES:
            return "Ovid MEDLINE"
        if found and found not in _PLATFORMS:
            return found
    if name and not re.fullmatch(r"(?i)ovid(?: technologies)?|ebsco(?:host)?", name):
        return name
    return f"Ovid ({code})" if code else ""


def database_of_file(name: str, tally: Counter[str]) -> str:
    """What most of its records say, else what its name says, else its name."""
    commonest, count = tally.most_common(1)[0]
    if commonest and count >= CLEAR_MAJORITY * tally.total():
        return commonest
    stem = PurePosixPath(name).stem
    return database_of([*re.split(r"[\W_0-9]+", stem), re.sub("[_-]", " ", stem)]) or stem


def kind_of(database: str) -> ImportKind:
    return "register" if database in _REGISTERS else "database"
