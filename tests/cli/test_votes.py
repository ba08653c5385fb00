import zipfile

import openpyxl
import pytest

from srdesk.engine.model import TA
from srdesk.engine.screening import Ballot, cast
from tests.support.exports import ris, saved, table
from tests.support.reviews import add_records, confirm_protocol, decisions, study, verdict

STUDIES = [study(n) for n in range(1, 5)]
NOTES = [
    'A note | RAYYAN-INCLUSION: {"First"=>"Included", "Second"=>"Maybe"} | RAYYAN-LABELS: a,b',
    'RAYYAN-INCLUSION: {"First"=>"Excluded", "Second"=>"Excluded"} | RAYYAN-EXCLUSION-REASONS: odd',
    'RAYYAN-INCLUSION: {"Second"=>"Included", "First"=>"Excluded", "Third"=>"Maybe"}',
    'RAYYAN-INCLUSION: {"First"=>"Included"}',
]


@pytest.fixture
def votes(command, review):
    add_records(review, STUDIES[:3])
    confirm_protocol(review)
    return lambda *words: command("votes", review.path, *words)


def rayyan_csv(folder):
    return saved(folder / "articles.csv", table(STUDIES, notes=NOTES))


def rayyan_ris(folder):
    noted = (
        ris([c]).replace("ER  -", f"N1  - {n}\nER  -") for c, n in zip(STUDIES, NOTES, strict=True)
    )
    return saved(folder / "articles.ris", "\n".join(noted))


def rayyan_zip(folder):
    with zipfile.ZipFile(folder / "download.zip", "w") as packed:
        packed.write(rayyan_csv(folder), "articles.csv")
        packed.writestr(
            "customizations_log.csv", "created_at,article_id,key,value\n1,2,included,1\n"
        )
    return folder / "download.zip"


@pytest.mark.parametrize("write", [rayyan_csv, rayyan_ris, rayyan_zip])
def test_all_of_rayyans_reviewers_come_in(votes, review, tmp_path, write):
    out = votes(write(tmp_path)).out
    assert (out["seats"], out["left_out"]) == (
        dict.fromkeys(("First", "Second", "Third"), "TEAM"),
        {},
    )
    assert [each["position"] for each in out["unmatched"]] == [4]
    assert decisions(review) == {1: "INC", 2: "E9"}
    assert review.ledger().outcome(3, TA).conflict
    assert review.ledger().catalogue.identified == 3


def test_importing_again_keeps_what_was_changed_here(votes, review, tmp_path):
    votes(rayyan_csv(tmp_path))
    cast(review, TA, "vote", [Ballot("First", 3, verdict("INC"))])
    assert votes(rayyan_csv(tmp_path)).out["imported"] == 0
    assert decisions(review)[3] == "INC"


def test_a_file_for_each_reviewer_fills_one_seat_each(votes, review, tmp_path):
    for name in ("First", "Second"):
        note = f'RAYYAN-INCLUSION: {{"{name}"=>"Included"}}'
        votes(saved(tmp_path / "one.csv", table(STUDIES[:1], notes=[note])))
    assert review.ledger().outcome(1, TA).decision.by == "A+B"


def test_unseen_in_asreview_is_never_excluded(votes, review, tmp_path):
    text = table(STUDIES[:3], included=[0, 0, 0], asreview_label=["1.0", 0, ""])
    votes(saved(tmp_path / "labels.csv", text))
    assert decisions(review) == {1: "INC", 2: "E9"}


def test_covidence_needs_its_list_and_the_methods_say_where_votes_came_from(
    votes, command, review, tmp_path
):
    path = saved(
        tmp_path / "list.csv", table(STUDIES[:3], Notes=["Exclusion reason: Population;", "", ""])
    )
    assert "--list" in votes(path).err
    votes(path, "--list", "irrelevant")
    assert decisions(review) == {1: "E2", 2: "E9", 3: "E9"}
    command("export", review.path, tmp_path / "out")
    assert "decided in Covidence" in (tmp_path / "out" / "TA_methods_selection.md").read_text(
        "utf-8"
    )


def test_a_row_that_fits_two_records_is_listed_and_not_guessed(votes, review, tmp_path):
    add_records(review, STUDIES[:1])
    out = votes(rayyan_csv(tmp_path)).out
    assert out["unmatched"][0]["why"] == "could be R00001 or R00004"


def test_an_unknown_vote_refuses_the_file(votes, review, tmp_path):
    path = saved(
        tmp_path / "v.csv", table(STUDIES[:2], notes=[NOTES[0], NOTES[0].replace("Maybe", "Hm")])
    )
    assert "record 2" in votes(path).err
    assert decisions(review) == {}


def test_another_publication_with_the_same_title_gets_no_vote(votes, review, tmp_path):
    namesake = STUDIES[1]._replace(authors=("Other, B.",))
    out = votes(saved(tmp_path / "v.csv", table([STUDIES[0], namesake], notes=NOTES[:2]))).out
    assert (len(out["unmatched"]), decisions(review)) == (1, {1: "INC"})


def test_a_rayyan_team_with_uneven_shares_leaves_nothing_pending(command, review, tmp_path):
    studies = [study(n) for n in range(7)]
    add_records(review, studies)
    confirm_protocol(review)
    note = 'RAYYAN-INCLUSION: {"%s"=>"Excluded", "Busy"=>"Excluded"}'
    notes = [note % name for name in ("Rare", *["Often"] * 6)]
    file = saved(tmp_path / "all.csv", table(studies, notes=notes))
    assert command("votes", review.path, file).out["imported"] == 14
    assert command("votes", review.path, file).out["imported"] == 0
    assert command("status", review.path).out["ta"]["complete"]
    reviewers = command("team", review.path).out["reviewers"]
    assert [(each["name"], each["voted"]) for each in reviewers] == [
        ("Rare", 1),
        ("Busy", 7),
        ("Often", 6),
    ]


def test_a_team_calibrates_replies_and_settles_on_the_command_line(command, review, tmp_path):
    add_records(review, STUDIES[:2])
    confirm_protocol(review, team=["Kim", "Lee", "Max"])

    def label(file, intent, *rows):
        labels = saved(tmp_path / "labels.csv", "\n".join(("id,d,code,why,by", *rows)))
        assert command("labels", file, labels, "--as", intent).code == 0

    assert "25 to 100" in command("team", review.path, "--calibrate", "5").err
    command("team", review.path, "--calibrate", "25")
    assert "Kim, Lee, Max" in command("packet", review.path, "B", tmp_path / "b.srdesk").err
    for name in ("Lee", "Max"):
        assert command("packet", review.path, name, tmp_path / f"{name}.srdesk").out["records"] == 2
    label(review.path, "vote", "R00001,include,,,Kim", "R00002,exclude,E2,,Kim")
    label(tmp_path / "Lee.srdesk", "vote", "R00001,exclude,E2,,", "R00002,exclude,E3,,")
    command("reply", tmp_path / "Lee.srdesk", tmp_path / "reply")
    assert command("votes", review.path, tmp_path / "reply").out["imported"] == 2
    out = command("team", review.path).out
    assert ([each["person"] for each in out["out"]], out["pairs"]) == (["Max"], [])
    assert command("team", review.path, "--take-back", "max").out["out"] == []
    (ended,) = command("team", review.path, "--end-calibration").out["calibrations"]
    assert ended["disagreements"] == ["R00001"]
    label(review.path, "consensus", "R00001,unclear,,,Kim")
    assert decisions(review) == {1: "UNC", 2: "E2"}

    command("export", review.path, tmp_path / "out")
    summary = [
        *openpyxl.load_workbook(tmp_path / "out" / "TA_screening_log.xlsx")["Summary"].values
    ]
    assert {("Kim", 2), ("Lee", 2), ("By consensus of the reviewers", 1)} <= {*summary}
