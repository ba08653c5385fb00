"""Reports of one study. A person groups them; a shared registration number only suggests it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import Fact, Ledger, Record
from srdesk.engine.store import Review, read_records

# The primary registries of the WHO's trial registry network, with ClinicalTrials.gov and UMIN.
_REGISTRATION = re.compile(
    r"""\b(?:
        (?:NCT|ISRCTN|DRKS)[-:#\s]{0,3}\d{8} | ACTRN[-:\s]{0,2}\d{14} | UMIN\s?\d{9}
        | ChiCTR-?(?:[A-Z]{2,4}-)?\d{8,10} | CTRI/\d{4}/\d{2,3}/\d{6} | IRCT\s?\d{11,14}N\d{1,3}
        | NTR\s?\d{2,4} | NL-OMON\d{5} | KCT\s?\d{7} | PACTR\s?\d{15,16} | TCTR\s?\d{11}
        | jRCTs?\d{9,10} | RBR-[a-z0-9]{6,8} | SLCTR/\d{4}/\d{3} | RPCEC\d{8} | LBCTR\d{10}
        | 20\d\d-[05]\d{5}-\d\d
    )(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_DASHES = str.maketrans("‐‑‒–−", "-----")


class ReportsGrouped(Fact):
    """That reports describe one study; or, with `apart`, that each leaves its group."""

    KIND = "reports_grouped"

    sources: tuple[int, ...]
    apart: bool = False


class Suggestion(NamedTuple):
    registration: str
    records: tuple[int, ...]


def registrations_in(text: str) -> tuple[str, ...]:
    found = (re.sub(r"[:#\s]", "", each) for each in _REGISTRATION.findall(text.translate(_DASHES)))
    return tuple(dict.fromkeys(re.sub(r"(?<=\D)-(?=\d+$)", "", each).upper() for each in found))


def registrations_of(ledger: Ledger, record: Record) -> set[str]:
    """Those that its title, its abstract or its PDFs name."""
    numbers = set(registrations_in(f"{record.citation.title} {record.citation.abstract}"))
    for file in ledger.pdfs(record.id):
        numbers.update(ledger.attachments.stored[file.sha256].registrations)
    return numbers


def studies_of(ledger: Ledger, records: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    """These records, grouped. One that nobody grouped is a study of its own."""
    group_of: dict[int, frozenset[int]] = {}
    record_of = ledger.catalogue.record_of
    for fact in ledger.log.facts(ReportsGrouped):
        named = frozenset(record_of[source] for source in fact.sources if source in record_of)
        joined = named.union(*(group_of.get(record, ()) for record in named))
        for record in joined:
            if not fact.apart:
                group_of[record] = joined
            elif record in named:
                group_of.pop(record, None)
            else:
                group_of[record] -= named
    studies: dict[frozenset[int], list[int]] = {}
    for record in records:
        studies.setdefault(group_of.get(record, frozenset([record])), []).append(record)
    return tuple(map(tuple, studies.values()))


def group_reports(review: Review, records: Sequence[int], *, apart: bool = False) -> None:
    with review.writing():
        ledger = review.ledger()
        present = ledger.catalogue.resolve_all(records)
        if len(present) < 2 and not apart:
            raise UserError("A study is grouped from two reports or more. Select them all.")
        sources = tuple(each.lead_source for each in read_records(review, ledger, present))
        review.append(ReportsGrouped(sources=sources, apart=apart))


def suggest_studies(review: Review, ledger: Ledger, records: Sequence[int]) -> list[Suggestion]:
    """Among these records, those that share a number and are not yet one study."""
    sharing: dict[str, list[int]] = {}
    for record in read_records(review, ledger, records):
        for number in registrations_of(ledger, record):
            sharing.setdefault(number, []).append(record.id)
    study_of = {record: study for study in studies_of(ledger, records) for record in study}
    return [
        Suggestion(number, tuple(own))
        for number, own in sorted(sharing.items())
        if len({study_of[record] for record in own}) > 1
    ]
