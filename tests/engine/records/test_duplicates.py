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


@pytest.mark.parametrize("pages", ["1", "1-9"])
def test_an_early_version_that_starts_on_page_one_merges(review, pages):
    assert imported(review, PAPER, PAPER._replace(year=2018, volume="", pages=pages)).records == (
        1,
    )


@pytest.mark.parametrize(
    "title",
    [
        "Gemeinsames Gehen bei Depressionen im Alter",
        "集体步行对老年人抑郁症状的影响",
        "[Rambling together to lift the mood of the elderly].",
    ],
)
@pytest.mark.parametrize("pages", ["", "101"])
def test_a_translated_title_is_offered_and_not_merged(review, title, pages):
    assert len(imported(review, PAPER, PAPER._replace(title=title, pages=pages)).records) == 2
    (pair,) = doubtful_pairs(review.ledger())
    assert "translation" in pair.why


@pytest.mark.parametrize(
    "change",
    [
        {"title": "Kidney function in the rat", "pages": ""},
        {"title": "Nierenfunktion bei der Ratte", "pages": "300-309"},
        {"title": "Nierenfunktion bei der Ratte", "pages": "", "journal": "Niere"},
    ],
)
def test_another_paper_by_the_same_people_is_not_offered(review, change):
    assert len(imported(review, PAPER, PAPER._replace(**change)).records) == 2
    assert doubtful_pairs(review.ledger()) == []


POSTERS = ("Walking eased pain.", "Rats gained weight on cheese.", "Music calmed the ward.")


@pytest.mark.parametrize("authors", [(), ("Anonymous",), ("Lind, Eva",)])
@pytest.mark.parametrize(
    "title", ["Poster Abstracts", "Abstracts of the 12th Annual Meeting of the Gait Society"]
)
@pytest.mark.parametrize("same", [{"doi": "10.5555/s1"}, {"pmid": "99"}, {"pages": "12"}])
def test_a_generic_title_merges_only_with_compatible_abstracts(review, authors, title, same):
    heading = Citation(title, "", authors, 2020, journal="Gait", volume="3", **same)
    abstracts = (*POSTERS, POSTERS[0].rstrip("."))
    found = imported(review, *(heading._replace(abstract=each) for each in abstracts))
    assert [found.record_of[source] for source in (1, 2, 3, 4)] == [1, 2, 3, 1]


def test_a_row_without_an_abstract_does_not_link_two_posters(review):
    heading = Citation("Poster Abstracts", year=2020, doi="10.5555/s1")
    assert imported(review, heading, heading._replace(abstract=POSTERS[0])).records == (1,)
    assert imported(review, heading._replace(abstract=POSTERS[1])).records == (1, 2)


@pytest.mark.parametrize(
    "title",
    [
        "Spin in abstracts of randomised trials",
        "Reporting of harms in conference abstracts",
        "Oral communication skills of new nurses",
        "Securing future wireless communications",
    ],
)
def test_a_title_about_abstracts_is_not_generic(review, title):
    paper = PAPER._replace(title=title, doi="10.5555/a")
    assert imported(review, paper, paper._replace(abstract="An indexer's own.")).records == (1,)


TRIAL = (
    "We randomised two hundred older adults to walks in a group or to usual care, and measured "
    "mood, sleep and falls over twelve months in three towns."
)
RATS = (
    "Rats ran on wheels for six weeks; fibrosis, collagen, cytokines plus mitochondrial "
    "respiration were then assayed by histology, western blot alongside electron microscopy."
)
WALKING = PAPER._replace(title="Group walking after repair of ureteral strictures", abstract=TRIAL)
OTHER_TITLES = (
    "Wheel running causes fibrosis of the heart",
    WALKING.title.replace("Group", "Wheel"),
    f"{WALKING.title} in the rat",
    WALKING.title.replace("ureteral", "urethral"),
)


@pytest.mark.parametrize("title", OTHER_TITLES)
@pytest.mark.parametrize("doi", ["", "10.5555/s1"])
@pytest.mark.parametrize("pages", ["S1-S120", "S45", "23-98"])
def test_other_titles_with_other_abstracts_never_merge(review, title, doi, pages):
    one = WALKING._replace(doi=doi, pages=pages)
    assert imported(review, one, one._replace(title=title, abstract=RATS)).records == (1, 2)


@pytest.mark.parametrize("title", OTHER_TITLES[:2])
@pytest.mark.parametrize("doi", ["", "10.5555/s1"])
@pytest.mark.parametrize("place", [{"pages": "S1-S120"}, {"volume": "12 Suppl 1"}])
def test_a_supplements_pages_do_not_make_two_titles_one(review, title, doi, place):
    one = WALKING._replace(abstract="", doi=doi, **place)
    assert imported(review, one, one._replace(title=title)).records == (1, 2)


@pytest.mark.parametrize("doi", ["", "10.5555/s1"])
def test_a_row_without_an_abstract_does_not_link_two_studies(review, doi):
    one = WALKING._replace(doi=doi, pages="S45")
    other = one._replace(title=OTHER_TITLES[2], abstract=RATS)
    assert imported(review, one, other, one._replace(abstract="")).records == (1, 2)
    assert "abstracts" in doubtful_pairs(review.ledger())[0].why


@pytest.mark.parametrize(
    ("both", "change"),
    [
        ({"pmid": "77"}, {"title": OTHER_TITLES[3]}),
        ({}, {"title": "Gemeinsames Gehen nach der Operation"}),
        ({}, {}),
    ],
)
def test_one_paper_may_have_two_abstracts(review, both, change):
    one = WALKING._replace(**both)
    assert imported(review, one, one._replace(abstract=RATS, **change)).records == (1,)
