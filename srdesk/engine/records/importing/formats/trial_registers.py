"""WHO ICTRP and ClinicalTrials.gov. A trial has no abstract, so a text to screen is built."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TextIO

from srdesk.engine.records.importing.formats import columns, json_text
from srdesk.engine.records.importing.formats.markup import records, text_of
from srdesk.engine.records.importing.raw_record import Layout, RawRecord, Reading, draft, values_of
from srdesk.engine.records.values import TRIAL_REGISTRATION, plain

ICTRP, CLINICALTRIALS = "WHO ICTRP", "ClinicalTrials.gov"
ICTRP_XML = re.compile(r"\A\s*<(?s:.{0,2000}?)\b(?:Trials_downloaded_from_ICTRP|TrialID)\b")
CLINICALTRIALS_JSON = re.compile(r'\A\s*(?:\[\s*\{|\{(?=\s*"))(?s:.{0,600}?)"protocolSection"\s*:')

# Each heading of the text, and the fields that stand under it.
_ICTRP_TEXT = {
    "Scientific title": ("scientifictitle",),
    "Condition": ("condition", "healthconditionsorproblemsstudied"),
    "Intervention": ("intervention", "interventions"),
    "Study design": ("studydesign",),
    "Inclusion criteria": ("inclusioncriteria", "keyinclusionexclusioncriteria"),
    "Exclusion criteria": ("exclusioncriteria",),
    "Primary outcome": ("primaryoutcome", "primaryoutcomes"),
}
_CLINICALTRIALS_TEXT = {
    "Official title": ("identificationModule.officialTitle",),
    "Summary": ("descriptionModule.briefSummary",),
    "Condition": ("conditionsModule.conditions",),
    "Intervention": (
        "armsInterventionsModule.interventions.name",
        "armsInterventionsModule.interventions.description",
    ),
    "Study design": (
        "designModule.designInfo.allocation",
        "designModule.designInfo.interventionModel",
        "designModule.designInfo.observationalModel",
    ),
    "Eligibility": ("eligibilityModule.eligibilityCriteria",),
    "Primary outcome": ("outcomesModule.primaryOutcomes.measure",),
}
_CLINICALTRIALS_LAYOUT: Layout = {
    "title": ("identificationModule.briefTitle", "identificationModule.officialTitle"),
    "year": ("statusModule.studyFirstPostDateStruct.date", "statusModule.studyFirstSubmitDate"),
    "types": ("designModule.studyType",),
    "keywords": ("conditionsModule.conditions", "conditionsModule.keywords"),
}
# Registers send "Inclusion criteria: " as part of the value, or as all of it.
_OWN_HEADING = re.compile(r"^(?:(?:in|ex)clusion criteria:\s*)+", re.IGNORECASE)
_MARKDOWN_ESCAPE = re.compile(r"\\(?=[<>\[\]^*_~&#.)-])")


def read_ictrp(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    for trial in records(stream, reading.name, ("Trial",)):
        leaves = (each for each in trial.iter() if not len(each) or (each.text or "").strip())
        fields = [(each.tag, value) for each in leaves if (value := text_of(each))]
        yield from_ictrp(draft(fields, columns.layout_for(tuple(dict(fields)))))


def from_ictrp(made: RawRecord) -> RawRecord:
    """Its XML and its tables name the fields alike."""
    cells = [
        (columns.key(name), _OWN_HEADING.sub("", plain(value))) for name, value in made.original
    ]
    if not made.parts.get("abstract"):
        made.parts["abstract"] = _text(made._replace(original=cells), _ICTRP_TEXT)
    return registered(made, ICTRP, values_of(cells, "trialid", "mainid"))


def read_clinicaltrials(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    for study in json_text.items(stream, reading):
        # Its tables of results can hold a hundred thousand values, and screening needs none.
        fields = json_text.flattened(study.get("protocolSection"))
        made = draft(fields, _CLINICALTRIALS_LAYOUT)
        text = _text(made, _CLINICALTRIALS_TEXT)
        made.parts["abstract"] = [_MARKDOWN_ESCAPE.sub("", each) for each in text]
        yield registered(made, CLINICALTRIALS, values_of(fields, "identificationModule.nctId"))


def registered(made: RawRecord, register: str, numbers: Sequence[str]) -> RawRecord:
    parts = made.parts
    parts["origin"] = [register]
    for number in numbers[:1]:
        parts["types"] = [TRIAL_REGISTRATION, *parts.get("types", ())]
        parts.setdefault("journal", [register])
        # Two trials can share a title, and then only their numbers keep them apart.
        parts["article_number"] = [number]
        if register == CLINICALTRIALS:
            parts.setdefault("url", [f"https://clinicaltrials.gov/study/{number}"])
    return made


def _text(made: RawRecord, headings: Mapping[str, Sequence[str]]) -> list[str]:
    said_already = {"", "NA", *map(plain, made.parts.get("title", ()))}
    sections = []
    for heading, names in headings.items():
        given = dict.fromkeys(map(plain, values_of(made.original, *names)))
        if text := "; ".join(each for each in given if each not in said_already).strip(" ;."):
            sections.append(f"{heading}: {text}.")
    return [" ".join(sections)] if sections else []
