import pytest

from srdesk.engine.fulltext.anchors import Finder
from srdesk.engine.pdf import Pdf
from tests.support.pdfs import html_pdf, pdf_of

PROSE = "The rest of this column is ordinary text that fills its lines from side to side. " * 3


def page(number, left, right):
    return [
        ((72, 30, 520, 50), "Journal of Made-up Trials", 8),
        ((72, 90, 290, 700), left),
        ((310, 90, 520, 700), right),
        ((72, 800, 520, 820), f"Page {number} of 3", 8),
    ]


@pytest.fixture(scope="module")
def finder():
    data = pdf_of(
        page(
            1,
            f"{PROSE}Adults were ran-\ndomised to walk or to",
            f"rest at home. {PROSE}We did not find",
        ),
        page(2, f"any harm in 12.5% of them [3]. {PROSE}", f"It was non-inferior to care. {PROSE}"),
        page(3, PROSE, PROSE),
    )
    return Finder(Pdf.of(data).pages())


@pytest.mark.parametrize(
    ("quote", "page"),
    [
        ("adults were randomised to walk or to rest at home", 1),
        ("We did not find any harm in 12.5% of them.", 1),
        ("“It was non‑inferior to care”", 2),
        ("We did find any harm", None),
        ("any harm in 125% of them", None),
        ("any harm in 12.6% of them", None),
        ("It was inferior to care", None),
        ("inferior to care", None),
        ("Adults were randomised to care", None),
    ],
)
def test_a_quote_is_anchored_where_it_starts_or_not_at_all(finder, quote, page):
    anchor = finder.find(quote, 3)
    assert (anchor and anchor.page) == page


def test_ligatures_and_citation_marks_are_read_through():
    pages = Pdf.of(
        html_pdf("<p>The ﬁrst eﬀect,<sup>4</sup> in n = 40<sup>12</sup> adults.</p>")
    ).pages()
    assert Finder(pages).find("The first effect, in n = 40 adults")
    assert not Finder(pages).find("in n = 4012 adults")
