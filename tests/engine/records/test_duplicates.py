import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srdesk.engine.model import Citation
from srdesk.engine.records import doubtful_pairs, keep_apart, merge, split
from srdesk.engine.records.importing import import_files
from srdesk.engine.store import Review
from tests.support.exports import saved, table
from tests.support.reviews import both_models_vote, confirm_protocol, decisions, person_votes

PAPER = Citation(
    "Group walking and depressive symptoms in older adults: a randomised trial",
    "We randomised 200 adults to group walking or usual care for twelve weeks.",
    ("Lind, Eva", "Okafor, Ben"),
    2019,
    journal="Journal of Made-up Ageing",
    volume="12",
    pages="101-110",
)
SAME = {
    "suffix": PAPER._replace(title=f"{PAPER.title} [Review] [20 refs]"),
    "typo": PAPER._replace(title=PAPER.title.replace("symptoms", "symtoms")),
    "cut short": PAPER._replace(title=PAPER.title[:58]),
    "initials": PAPER._replace(authors=("Lind, E.", "Okafor, B."), pages="101-10"),
    "ahead of print": PAPER._replace(year=2018, volume="", pages=""),
}
DIFFERENT = {
    "meeting": PAPER._replace(year=2018, volume="11", pages="S45", types=("Conference Abstract",)),
    "erratum": PAPER._replace(title=f"Erratum: {PAPER.title}", pages="300", abstract=""),
    "other people": PAPER._replace(
        authors=("Ng, Li",), journal="Other", volume="3", pages="7-9", abstract=""
    ),
    "part": PAPER._replace(title=f"{PAPER.title}. Part II", pages="111-120", abstract=""),
}


def imported(review, *citations):
    columns = {
        name: [getattr(each, name.lower()) for each in citations]
        for name in ("Journal", "Volume", "Pages", "PMID")
    }
    columns["Publication Type"] = ["; ".join(each.types) for each in citations]
    import_files(review, [saved(review.path.with_suffix(".csv"), table(citations, **columns))])
    return review.ledger().catalogue


@pytest.mark.parametrize("name", SAME)
def test_one_publication_merges(review, name):
    assert imported(review, PAPER, SAME[name]).records == (1,)


@pytest.mark.parametrize("name", DIFFERENT)
def test_another_publication_does_not(review, name):
    assert imported(review, PAPER, DIFFERENT[name]).records == (1, 2)


def test_different_dois_never_merge_through_a_third_source(review):
    one, other = (PAPER._replace(doi=f"10.5555/{n}") for n in "ab")
    found = imported(review, one, PAPER, other)
    assert found.record_of[1] != found.record_of[3]
    assert doubtful_pairs(review.ledger())


def test_one_doi_for_a_whole_supplement_merges_nothing(review):
    titles = ("Kidney function in rats", "Walking at work", "Music in dementia care")
    assert (
        len(imported(review, *(Citation(t, year=2020, doi="10.5555/s1") for t in titles)).records)
        == 3
    )


def test_identical_rows_merge_however_sparse(review):
    assert imported(review, *[Citation("Editorial", year=2020)] * 2).records == (1,)


@settings(max_examples=20)
@given(st.permutations([PAPER, *SAME.values(), *DIFFERENT.values()]))
def test_the_clusters_do_not_depend_on_the_order(tmp_path_factory, shuffled):
    def clusters(citations):
        with Review.create(tmp_path_factory.mktemp("order") / "r.srdesk") as review:
            groups = imported(review, *citations).sources_of.values()
        return {frozenset(citations[source - 1] for source in group) for group in groups}

    assert clusters(shuffled) == clusters([PAPER, *SAME.values(), *DIFFERENT.values()])


def test_a_merge_of_different_decisions_waits_for_a_person(review):
    imported(review, *(PAPER._replace(doi=f"10.5555/{n}") for n in "ab"))
    confirm_protocol(review)
    both_models_vote(review, {1: "E2", 2: "INC"})
    merge(review, 2, 1)
    assert (review.ledger().catalogue.resolve(2), decisions(review)) == (1, {})
    person_votes(review, "OVERRIDE", {1: "INC"})
    assert decisions(review) == {1: "INC"}


def test_after_a_split_the_votes_stay_with_the_text_that_was_judged(review):
    imported(review, PAPER, PAPER._replace(abstract=""))
    confirm_protocol(review)
    both_models_vote(review, {1: "E2"})
    assert (split(review, 1, [2]), decisions(review)) == (2, {1: "E2"})


def test_a_pair_that_was_told_apart_is_not_asked_about_again(review):
    imported(review, *(PAPER._replace(doi=f"10.5555/{n}") for n in "ab"))
    keep_apart(review, 1, 2)
    assert doubtful_pairs(review.ledger()) == []
