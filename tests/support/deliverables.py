"""Reviews that are ready to export, and the exported files read back."""

import json
import zipfile

import openpyxl
import rispy

from srdesk.engine.model import TA
from srdesk.engine.screening import read_status
from tests.support.reviews import (
    add_records,
    both_models_vote,
    confirm_protocol,
    model_votes,
    study,
)

CODES = ("INC", "UNC", "E2", "E2", "E3")


def screened_by_models(review, citations=None, *, recheck=True, **config):
    """Both models give the records `CODES` in turn. Returns each record's code."""
    ids = add_records(review, citations or [study(n) for n in range(len(CODES))])
    confirm_protocol(review, **config)
    codes = {record: CODES[place % len(CODES)] for place, record in enumerate(ids)}
    both_models_vote(review, codes)
    if recheck:
        confirm_exclusions(review)
    return codes


def confirm_exclusions(review):
    ledger = review.ledger()
    awaiting = read_status(review, ledger, TA).recheck.awaiting
    model_votes(review, "QC", {each: ledger.outcome(each, TA).decision.code for each in awaiting})


def read_ris(path):
    """Each reference as a list of values for every tag."""
    tags = {first + second for first in "ABCDEIJKLMNPSTUVY" for second in "123456789ABDEINOPRSULWY"}
    mapping = {tag: tag for tag in (*tags, "TY", "ER", "UK")}
    return rispy.loads(
        path.read_text("utf-8-sig"),
        mapping=mapping,
        list_tags=list(mapping.keys() - {"TY", "ER", "UK"}),
        delimiter_tags_mapping={},
    )


def read_sheets(path):
    """Each sheet's rows by heading; the summary as its labels and figures."""
    book = openpyxl.load_workbook(path)
    sheets = {}
    for sheet in book:
        header, *rows = sheet.values
        if sheet.title == "Summary":
            sheets[sheet.title] = {row[0].strip(): row[1] for row in rows if row[0]}
        else:
            sheets[sheet.title] = [dict(zip(header, row, strict=True)) for row in rows]
    return sheets


def read_counts(folder, prefix="TA"):
    return json.loads((folder / f"{prefix}_prisma_counts.json").read_text("utf-8"))


def read_audit(folder, prefix="TA"):
    with zipfile.ZipFile(folder / f"{prefix}_supplement.zip") as packed:
        return packed.read("selection_audit.md").decode()
