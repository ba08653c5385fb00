"""Made-up citations, written as each kind of export."""

import csv
import io
from xml.sax.saxutils import escape

import openpyxl

from srdesk.engine.model import Citation

WALK = Citation(
    "Walking, mood and sleep in Málaga",
    "Adults walked; p < 0.05 for sleep.",
    ("Müller, Anna", "Okafor, Ben"),
    2019,
    "10.5555/walk.1",
)
SWIM = Citation(
    "Swimming for older adults", "They swam twice a week.", ("Lind, Eva",), 2021, "10.5555/swim-2"
)


def _tagged(citations, layout, between):
    def lines(each):
        for template in layout:
            many = each.authors if "{author}" in template else [""]
            yield from (template.format(author=name, **each._asdict()) for name in many)

    return between.join("\n".join(lines(each)) for each in citations) + "\n"


def ris(citations):
    layout = ("TY  - JOUR", "AU  - {author}", "TI  - {title}", "AB  - {abstract}", "PY  - {year}")
    return _tagged(citations, (*layout, "DO  - {doi}", "ER  - "), "\n\n")


def medline(citations):
    numbered = [each._replace(pmid=each.pmid or str(9000 + n)) for n, each in enumerate(citations)]
    layout = ("PMID- {pmid}", "DP  - {year} Jan", "TI  - {title}", "AB  - {abstract}")
    return _tagged(numbered, (*layout, "FAU - {author}", "AID - {doi} [doi]"), "\n\n")


def web_of_science(citations):
    listed = [each._replace(url="\n   ".join(each.authors)) for each in citations]
    layout = ("PT J", "AF {url}", "TI {title}", "AB {abstract}", "PY {year}", "DI {doi}", "ER")
    records = _tagged(listed, layout, "\n\n")
    return f"FN Clarivate Analytics Web of Science\nVR 1.0\n{records}\nEF\n"


def endnote_tagged(citations):
    layout = ("%0 Journal Article", "%A {author}", "%T {title}", "%X {abstract}", "%D {year}")
    return _tagged(citations, (*layout, "%R {doi}"), "\n\n")


def bibtex(citations):
    return "\n".join(
        f"@article{{key{n},\n title = {{{each.title}}},\n abstract = {{{each.abstract}}},\n"
        f" author = {{{' and '.join(each.authors)}}},\n year = {{{each.year}}},\n"
        f" doi = {{{each.doi}}}\n}}"
        for n, each in enumerate(citations)
    )


def endnote_xml(citations):
    records = "".join(
        "<record><contributors><authors>"
        + "".join(f"<author>{escape(name)}</author>" for name in each.authors)
        + f"</authors></contributors><titles><title><style>{escape(each.title)}</style></title>"
        f"</titles><dates><year>{each.year}</year></dates>"
        f"<electronic-resource-num>{each.doi}</electronic-resource-num>"
        f"<abstract>{escape(each.abstract)}</abstract></record>"
        for each in citations
    )
    return f'<?xml version="1.0" encoding="UTF-8"?><xml><records>{records}</records></xml>'


def pubmed_xml(citations):
    def author(name):
        family, given = escape(name).split(", ")
        return f"<Author><LastName>{family}</LastName><ForeName>{given}</ForeName></Author>"

    articles = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{9000 + n}</PMID><Article><Journal><JournalIssue>"
        f"<PubDate><Year>{each.year}</Year></PubDate></JournalIssue></Journal>"
        f"<ArticleTitle>{escape(each.title)}</ArticleTitle>"
        f"<Abstract><AbstractText>{escape(each.abstract)}</AbstractText></Abstract>"
        f"<AuthorList>{''.join(map(author, each.authors))}</AuthorList></Article></MedlineCitation>"
        f'<PubmedData><ArticleIdList><ArticleId IdType="doi">{each.doi}</ArticleId></ArticleIdList>'
        "</PubmedData></PubmedArticle>"
        for n, each in enumerate(citations)
    )
    return f'<?xml version="1.0"?>\n<PubmedArticleSet>{articles}</PubmedArticleSet>'


def rows(citations, **columns):
    cells = ([c.title, c.abstract, "; ".join(c.authors), c.year, c.doi] for c in citations)
    header = ["Title", "Abstract", "Authors", "Year", "DOI", *columns]
    return [header, *([*row, *more] for row, *more in zip(cells, *columns.values(), strict=True))]


def table(citations, delimiter=",", **columns):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows(citations, **columns))
    return text.getvalue()


def workbook(citations, path):
    book = openpyxl.Workbook()
    for row in (["My search"], [], *rows(citations)):
        book.active.append(row)
    book.save(path)
    return path


def saved(path, text, encoding="utf-8", newline="\n"):
    path.write_text(text, encoding, newline=newline)
    return path


WRITERS = (ris, medline, web_of_science, endnote_tagged, bibtex, endnote_xml, pubmed_xml, table)
