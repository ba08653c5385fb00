import openpyxl

from srdesk.engine.ai import PilotJob
from srdesk.engine.model import TA
from srdesk.engine.quality import draw_pilot
from srdesk.engine.reports.deliverables import export, worksheets
from tests.support.close_calls import chat
from tests.support.deliverables import read_counts, read_sheets, screened_by_models
from tests.support.reviews import (
    add_records,
    confirm_protocol,
    mixed_studies,
    model_votes,
    person_votes,
    study,
)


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


def test_the_likelihood_is_shown_only_where_the_votes_are(review, tmp_path):
    add_records(review, mixed_studies(2))
    confirm_protocol(review)
    draw_pilot(review)
    person_votes(review, "PILOT", {1: "INC"})
    chat(review, PilotJob(), {1: ("INC", 90), 2: ("E2", 0)})

    def shown():
        export(review, tmp_path, stage=TA)
        rows = read_sheets(tmp_path / "TA_screening_log.xlsx")["All_Records"]
        return [(row["Likelihood"], row["Reviewer A"]) for row in rows]

    assert shown() == [(90, "include"), (None, None)]
    person_votes(review, "PILOT", {2: "E2"})
    assert shown() == [(90, "include"), (0, "exclude E2")]


def test_an_ai_exclusion_that_a_person_confirmed_is_told_apart_everywhere(review, tmp_path):
    screened_by_models(review)
    person_votes(review, "VERIFY", {3: "E2"})
    person_votes(review, "OVERRIDE", {1: "E2"})
    export(review, tmp_path, stage=TA)
    counts, sheets = read_counts(tmp_path), read_sheets(tmp_path / "TA_screening_log.xlsx")
    ways = ("people", "people_and_ai", "automation")
    assert [counts[f"excluded_by_{way}"] for way in ways] == [2, 1, 2]
    assert sheets["Summary"]["Records among these that AI reviewers also excluded"] == 1
    agreed = {row["ID"]: row["Same vote by a person"] for row in sheets["All_Records"]}
    assert [(key, who.split()[0]) for key, who in agreed.items() if who] == [("R00003", "Tester")]
    assert "also by AI reviewers (n = 1)" in (tmp_path / "TA_prisma_counts.md").read_text("utf-8")
