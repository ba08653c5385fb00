"""A finished review's labels, to replay its screening against."""

from collections.abc import Iterable
from pathlib import Path

from srdesk.engine.errors import UserError
from srdesk.engine.files import read_table
from srdesk.engine.model import Ledger, format_id

_ANSWERS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def known_record(ledger: Ledger, text: str, where: str = "") -> int:
    if (record := ledger.catalogue.named(text)) is None:
        raise UserError(f"{where}This review has no record “{text[:40]}”. Check the ID.")
    return record


def _labels(path: Path, ledger: Ledger) -> dict[int, bool]:
    """A record is included if any of its IDs is."""
    truth: dict[int, bool] = {}
    for line, row in read_table(path, ("id", "included"), limit_mb=100):
        where, said = f"{path.name}, line {line}: ", row.get("included", "")
        record = known_record(ledger, row.get("id", ""), where)
        if (label := _ANSWERS.get(said.casefold().removesuffix(".0").removesuffix(",0"))) is None:
            raise UserError(f"{where}included is “{said[:40]}”. It must be 1 or 0.")
        truth[record] = truth.get(record, False) or label
    return truth


def known_results(ledger: Ledger, included: Iterable[int]) -> dict[int, bool]:
    """From a list of the included studies alone: every other record was not included."""
    return dict.fromkeys(ledger.catalogue.records, False) | dict.fromkeys(included, True)


def read_known_results(path: Path, ledger: Ledger) -> dict[int, bool]:
    """A file with both kinds of label may be a sample, so it speaks only of its own records."""
    labels = _labels(path, ledger)
    return known_results(ledger, labels) if all(labels.values()) else labels


def read_truth(path: Path, ledger: Ledger) -> dict[int, bool]:
    truth = _labels(path, ledger)
    if unlabelled := [record for record in ledger.catalogue.records if record not in truth]:
        raise UserError(f"{path.name} has no label for {format_id(unlabelled[0])}. Label them all.")
    return truth
