"""Made-up citations, written as the exports of further platforms, and made-up trials."""

import csv
import io
import json
from xml.sax.saxutils import escape

import openpyxl
import xlwt


def _lines(pairs, template):
    return "".join(template.format(*pair) for pair in pairs)


def ovid_tagged(citations, databases=None):
    return "\n".join(
        f"<{n}. >\nVN  - Ovid Technologies\nDB  - {database}\nTI  - {c.title} [References].\n"
        + "".join(f"AU  - {name} [Author; E-mail: a@example.org]\n" for name in c.authors)
        + f"SO  - Gait. Vol.12(3), {c.year}, pp. 1901-1909.\nIS  - 0000-0000\n"
        f"AB  - {c.abstract}\nDO  - https://dx.doi.org/{c.doi}\n"
        for n, (c, database) in enumerate(
            zip(citations, databases or ["APA PsycInfo"] * len(citations), strict=True), 1
        )
    )


def ovid_text(citations):
    head = (
        "Database: Ovid MEDLINE(R) ALL <1946 to 2026>\nSearch Strategy:\n-----\n"
        "1 walk*.mp. [mp=title, abstract, keyword heading word] (2)\n\n*********\n\n"
    )
    return head + "\n".join(
        f"<{n}>\nTitle\n  {c.title}\nSource\n  Gait. 12(3):1901-9, {c.year} Apr.\nVI 1\n"
        f"Authors Full Name\n  {';  '.join(c.authors)}.\nAbstract\n  {c.abstract}\n"
        f"Digital Object Identifier\n  {c.doi}\n"
        for n, c in enumerate(citations, 1)
    )


def ovid_xml(citations):
    def record(c):
        fields = [("Title", c.title), ("Abstract", c.abstract), ("Year", str(c.year))]
        fields += [("DOI", c.doi), *(("Author", name) for name in c.authors)]
        return _lines(((name, escape(v)) for name, v in fields), '<F L="{}"><D>{}</D></F>')

    records = "".join(f"<record>{record(c)}</record>" for c in citations)
    return f"<ovidresults><records>{records}</records></ovidresults>"


def eric(citations):
    return "".join(
        f"\nOWN - ERIC\nTI  - {c.title}\n"
        + "".join(f"AU  - {name}\n" for name in c.authors)
        + f"AID - http://dx.doi.org/{c.doi}\nDP  - {c.year}\nAB  - {c.abstract}\n"
        "ISSN - ISSN-0000-0000\n"
        for c in citations
    )


def ebsco_xml(citations):
    records = "".join(
        f'<rec resultID="{n}"><header shortDbName="c8h" longDbName="CINAHL"><controlInfo>'
        "<bkinfo><btl>Another work</btl></bkinfo><jinfo><jtl>Gait</jtl></jinfo>"
        f'<pubinfo><dt year="{c.year}" month="04">Apr</dt></pubinfo><artinfo><ui>77</ui>'
        f'<ui type="doi">{c.doi}</ui><ppf>11</ppf><ppct>9</ppct>'
        f"<tig><atl>{escape(c.title)}</atl></tig><aug>"
        + "".join(f"<au>{escape(name)}</au><affil>A clinic</affil>" for name in c.authors)
        + f"</aug><ab>{escape(c.abstract)}</ab></artinfo></controlInfo></header></rec>"
        for n, c in enumerate(citations, 1)
    )
    return f'<?xml version="1.0"?>\n<records>{records}</records>'


def refworks(citations):
    return "\n".join(
        f"RT Journal Article\nSR 1\nA1 {';'.join(c.authors)};\nT1 {c.title}\nYR {c.year}\n"
        f"AB {c.abstract}\nDO {c.doi}\nDS CNKI\n"
        for c in citations
    )


def noteexpress(citations):
    def fields(c):
        yield from [("Reference Type", "Journal Article"), ("Title", c.title)]
        yield from [("Author", ";".join(c.authors)), ("Author Address", "A clinic")]
        yield from [("Year", c.year), ("Abstract", c.abstract), ("DOI", c.doi)]

    return "\n".join(_lines(fields(c), "{{{}}}: {}\n") for c in citations)


def csl_json(citations):
    items = [
        {
            "type": "article-journal",
            "title": c.title,
            "abstract": c.abstract,
            "author": [
                dict(zip(("family", "given"), name.split(", "), strict=True)) for name in c.authors
            ],
            "issued": {"date-parts": [[c.year, 4]]},
            "accessed": {"date-parts": [[2001]]},
            "DOI": c.doi,
        }
        for c in citations
    ]
    return json.dumps(items, indent=1)


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def headed(header, citations, between="; "):
    """The header names the title, abstract, authors, year and DOI."""
    rows = ([c.title, c.abstract, between.join(c.authors), c.year, c.doi] for c in citations)
    return [header.split("|"), *rows]


def openalex(citations):
    header = "display_name|abstract|authorships.author.display_name|publication_year|doi"
    linked = [c._replace(doi=f"https://doi.org/{c.doi}") for c in citations]
    return delimited(headed(header, linked, "|"))


def old_openalex(citations):
    return delimited(headed("title|abstract|author_names|publication_year|doi", citations, "|"))


def refworks_table(citations):
    header = "Title Primary|Abstract|Authors, Primary|Pub Year|DOI"
    return delimited(headed(header, citations, ";"), "\t")


def html_table(citations):
    rows = headed("Title-题名|Summary-摘要|Author-作者|Year-年|DOI-DOI", citations)
    cells = ("".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in rows)
    return f"<html><body><table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table></body></html>"


def xls(path, **sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                sheet.write(r, c, cell)
    book.save(path)
    return path


def xlsx(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def _trial(number):
    return {
        "TrialID": number,
        "Public title": "Evening walks for sleep",
        "Date registration": "12/04/2019",
        "Condition": "Insomnia",
        "Intervention": "<br>Behavioral: Walking",
        "Inclusion Criteria": "Inclusion criteria: Age > 60",
    }


def ictrp_table(numbers):
    return delimited([list(_trial("")), *(_trial(number).values() for number in numbers)])


def ictrp_xml(numbers):
    def trial(number):
        fields = ((name.replace(" ", "_"), escape(v)) for name, v in _trial(number).items())
        return _lines(fields, "<{0}>{1}\n</{0}>")

    trials = "".join(f"<Trial>{trial(number)}</Trial>" for number in numbers)
    return f"<Trials_downloaded_from_ICTRP>{trials}</Trials_downloaded_from_ICTRP>"


def clinicaltrials_json(numbers):
    def study(number):
        return {
            "identificationModule": {"nctId": number, "briefTitle": "Evening walks for sleep"},
            "statusModule": {"studyFirstPostDateStruct": {"date": "2019-04-12"}},
            "conditionsModule": {"conditions": ["Insomnia"]},
            "armsInterventionsModule": {"interventions": [{"name": "Walking"}]},
            "eligibilityModule": {"eligibilityCriteria": "Age \\> 60"},
        }

    return json.dumps([{"protocolSection": study(number)} for number in numbers])


TAGGED = (ovid_tagged, ovid_text, eric, refworks, noteexpress)
WRITERS = (
    *TAGGED,
    *(ovid_xml, ebsco_xml, csl_json, html_table, openalex, old_openalex, refworks_table),
)
REGISTERS = (ictrp_table, ictrp_xml, clinicaltrials_json)
