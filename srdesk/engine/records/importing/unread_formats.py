"""What people try that srdesk does not read, so that a refusal can name it and the way out."""

import re

from srdesk.engine.errors import UserError
from srdesk.engine.records.importing.raw_record import NotAnExport

# No export at all, by the first bytes.
_OTHER_FILES = {
    rb"%PDF": "is a PDF, not a search export. Export the search as RIS",
    rb"\x1f\x8b|Rar!|7z\xbc\xaf": "is packed, but not as a ZIP. Unpack it first",
    rb"SQLite format": "is a library or review file. Export its references as RIS",
    rb"\{\\rtf": "is formatted text. Export the references as RIS",
}
_AS_RIS = "Export the search again as RIS"
_FROM_PUBMED = "In PubMed choose Save, then the format PubMed"
_FROM_CLINICALTRIALS = "Download the studies again as JSON or CSV"
_IN_XML = r"\A\s*<(?s:.{0,600}?)\b"
# Exports that are made for reading, or for other programs: what marks each, and what to do.
_OTHER_EXPORTS = {
    "PubMed's abstract or summary text": (
        r"\A\W*[0-9]+[.:] (?s:.{0,20000}?)\bPMID:\s+[0-9]+|^PMID: [0-9]+(?:$| +\[Indexed for)",
        _FROM_PUBMED,
    ),
    "a list of PMIDs": (r"\A\s*(?:[0-9]{5,9}\s*\n){2,}[0-9]*\s*\Z", _FROM_PUBMED),
    "Scopus's plain text": (r"\A\W*Scopus\s+EXPORT DATE", _AS_RIS),
    "Embase's plain text": (r"^RECORD [0-9]+\s+TITLE$", _AS_RIS),
    "Cochrane's plain text": (r"^Record #[0-9]+ of [0-9]+\s+ID: ", _AS_RIS),
    "ProQuest's plain text": (r"^(?:Document [0-9]+ of [0-9]+|ProQuest document ID: .*)$", _AS_RIS),
    "EBSCOhost's plain text": (r"^Record: [0-9]+\s+Title:", _AS_RIS),
    "SinoMed's or VIP's text": (
        r"^\W{0,3}【(?:标\s*题|题\s*名)】",
        "Export the search again as NoteExpress, RefWorks or EndNote",
    ),
    "the EU Clinical Trials Register's text": (
        r"^EudraCT Number: ",
        "Find the same trials in WHO ICTRP, and export them as XML",
    ),
    "ClinicalTrials.gov's old text": (
        r"^Study [0-9]+:\s+(?:NCT Number|Title):",
        _FROM_CLINICALTRIALS,
    ),
    "ClinicalTrials.gov's old XML or JSON": (
        rf'{_IN_XML}(?:clinical_study|search_results)\b|\A\s*\{{\s*"(?:FullStudies|StudyFields)Resp',
        _FROM_CLINICALTRIALS,
    ),
    "OpenAlex's JSON": (
        r'\A\s*[\[{](?s:.{0,2000}?)"id"\s*:\s*"https://openalex\.org/W',
        "Export the search again as CSV or RIS",
    ),
    "MODS or MARC XML": (rf"{_IN_XML}loc\.gov/(?:mods|MARC21)", _AS_RIS),
    "Zotero's RDF": (rf"{_IN_XML}zotero\.org/namespaces", "Export the library again as RIS"),
    "an Excel 2003 XML workbook": (rf"{_IN_XML}office:spreadsheet", "Save it as .xlsx"),
}
_SIGNATURES = {name: re.compile(marks, re.M) for name, (marks, _) in _OTHER_EXPORTS.items()}
_OTHER_TEXT = {
    r"\s*<[?!]?[A-Za-z][^\n]*>": "is XML of a kind that srdesk does not read",
    r'\s*[\[{]\s*[\[{"]': "is JSON, but neither CSL-JSON nor ClinicalTrials.gov's",
}


def refuse_by_start(content: bytes, name: str) -> None:
    for start, cause in _OTHER_FILES.items():
        if re.match(start, content[:20]):
            raise NotAnExport(f"{name} {cause}.")


def refuse_by_text(head: str, name: str) -> None:
    for what, signature in _SIGNATURES.items():
        if signature.search(head):
            # It holds studies, so even in a folder it is not passed over.
            advice = _OTHER_EXPORTS[what][1]
            raise UserError(f"{name} is {what}, which srdesk does not read. {advice}.")
    for start, cause in _OTHER_TEXT.items():
        if re.match(start, head[:1000]):
            raise NotAnExport(f"{name} {cause}. Export the search as RIS or CSV.")
