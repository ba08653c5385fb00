import openpyxl

from srdesk.engine.model import TA
from srdesk.engine.reports.deliverables import export, worksheets
from tests.support.deliverables import read_sheets, screened_by_models
from tests.support.reviews import add_records, model_votes, person_votes, study


def test_each_sheet_holds_its_records(review, tmp_path):
    screened_by_models(review)
    person_votes(review, "OVERRIDE", {3: "INC"})
    disputed, unscreened = add_records(review, [study(6), study(7)])
    model_votes(review, "A", {disputed: "INC"})
    model_votes(review, "B", {disputed: "E2"})
    export(review, tmp_path, stage=TA)
    sheets = read_sheets(tmp_path / "TA_screening_log.xlsx")
    summary = sheets.pop("Summary")
    assert {name: [int(row["ID"][1:]) for row in rows] for name, rows in sheets.items()} == {
        "Advanced": [1, 2, 3],
        "All_Records": [1, 2, 3, 4, 5, 6, 7],
        "Conflicts": [disputed],
        "QC_and_Overrides": [3, 4, 5],
        "Pending": [disputed, unscreened],
    }
    assert "PROVISIONAL: 1 record to screen; 1 conflict to settle." in summary
    assert [row["Waits for"] for row in sheets["Pending"]] == ["the adjudicator", "screening"]
    overridden = sheets["Advanced"][2]
    assert overridden["Decided by"] == "Tester (override)"
    assert overridden["Replaced"].startswith("exclude E2, by A+B")
    assert (overridden["Reviewer B"], overridden["Reviewer B: why"]) == ("exclude E2", "a reason")


def test_sheets_are_frozen_filtered_coloured_and_linked(review, tmp_path, monkeypatch):
    monkeypatch.setattr(worksheets, "_LINKS_PER_SHEET", 2)
    screened_by_models(review, [study(n, doi=f"10.5555/<{n}>#") for n in range(3)])
    export(review, tmp_path, stage=TA)
    sheet = openpyxl.load_workbook(tmp_path / "TA_screening_log.xlsx")["All_Records"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", sheet.dimensions)
    assert len({cell.fill.fgColor.rgb for cell in sheet["B"][1:]}) == 3
    (dois,) = (column[1:] for column in sheet.columns if column[0].value == "DOI")
    assert dois[0].hyperlink.target == "https://doi.org/10.5555/%3C0%3E%23"
    assert (dois[2].value, dois[2].hyperlink) == ("10.5555/<2>#", None)


def test_a_language_outside_the_protocol_is_flagged(review, tmp_path):
    languages = ("English", "German", "German; English", "")
    citations = [study(n, language=name) for n, name in enumerate(languages)]
    screened_by_models(review, citations, languages_allowed=["eng"])
    export(review, tmp_path, stage=TA)
    rows = read_sheets(tmp_path / "TA_screening_log.xlsx")["All_Records"]
    assert [bool(row["Language flag"]) for row in rows] == [False, True, False, False]
