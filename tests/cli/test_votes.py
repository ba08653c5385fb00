import zipfile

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
