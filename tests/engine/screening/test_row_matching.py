import pytest

from srdesk.engine.model import Citation
from srdesk.engine.screening.teams.other_tools import VotedRow
from srdesk.engine.screening.teams.row_matching import Matcher
from tests.support.reviews import add_records

TITLE = "Group walking and the mood of older adults"
POSTER = Citation(f"{TITLE}. Part I", "", ("Lind, Eva",), 2020, "10.5555/supplement")


@pytest.mark.parametrize(
    ("title", "records"),
    [
        (f"{TITLE}. Part II", []),
        (POSTER.title.replace("older", "young"), []),
        (POSTER.title.replace("mood", "gait"), []),
        (POSTER.title.upper(), [1]),
        (POSTER.title.replace("walking", "walkng"), [1]),
        (f"{POSTER.title} [Review] [20 refs]", [1]),
        ("", [1]),
    ],
)
def test_under_one_doi_a_vote_goes_only_to_the_same_publication(review, title, records):
    add_records(review, [POSTER])
    row = VotedRow("", "votes.csv", 1, POSTER._replace(title=title), ())
    assert Matcher(review, review.ledger()).sources_for(row) == records
