"""PubMed XML. Paths are exact, since a record also lists other articles' titles and IDs."""

import re
from collections.abc import Iterator
from typing import TextIO
from xml.etree.ElementTree import Element

from srdesk.engine.records.importing.formats import medline
from srdesk.engine.records.importing.formats.markup import records, text_of
from srdesk.engine.records.importing.raw_record import Fields, RawRecord, Reading

SIGNATURE = re.compile(r"\A\s*<(?s:.{0,600}?)\b(?:Pubmed(?:Book)?Article|MedlineCitation)")
_RECORDS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation")

# MEDLINE's tag for each path, from the record's citation or from its article.
_CITATION_PATHS = (
    ("PMID", "PMID"),
    ("MH", "MeshHeadingList/MeshHeading/DescriptorName"),
    ("OT", "KeywordList/Keyword"),
    ("OAB", "OtherAbstract/AbstractText"),
    ("TA", "MedlineJournalInfo/MedlineTA"),
)
_ARTICLE_PATHS = (
    ("TI", "ArticleTitle"),
    ("TT", "VernacularTitle"),
    ("BTI", "Book/BookTitle"),
    ("JT", "Journal/Title"),
    ("VI", "Journal/JournalIssue/Volume"),
    ("IP", "Journal/JournalIssue/Issue"),
    ("DP", "Journal/JournalIssue/PubDate/Year"),
    ("DP", "Journal/JournalIssue/PubDate/MedlineDate"),
    ("DP", "Book/PubDate/Year"),
    ("DP", "Book/PubDate/MedlineDate"),
    ("DEP", "ArticleDate/Year"),
    ("PG", "Pagination/MedlinePgn"),
    ("LA", "Language"),
    ("PT", "PublicationTypeList/PublicationType"),
    ("PT", "PublicationType"),
)


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    return map(drafted_article, records(stream, reading.name, _RECORDS))


def drafted_article(record: Element) -> RawRecord:
    citation = _child(record, "MedlineCitation", "BookDocument")
    article = _child(citation, "Article")
    fields = [
        (tag, text_of(each))
        for parent, paths in ((citation, _CITATION_PATHS), (article, _ARTICLE_PATHS))
        for tag, path in paths
        for each in parent.iterfind(path)
    ]
    parts = " ".join(map(_labelled, article.iterfind("Abstract/AbstractText")))
    dois = [
        *record.iterfind("*/ArticleIdList/ArticleId[@IdType='doi']"),
        *article.iterfind("ELocationID[@EIdType='doi']"),
    ]
    fields += [("AB", parts), *_authors(article)]
    fields += [("AID", f"{text_of(each)} [doi]") for each in dois]
    return medline.drafted([(tag, value) for tag, value in fields if value])


def _child(parent: Element, *tags: str) -> Element:
    """The parent itself where the level is missing, as it is for books."""
    return next((each for each in parent if each.tag in tags), parent)


def _labelled(part: Element) -> str:
    label, text = part.get("Label", ""), text_of(part)
    return f"{label}: {text}" if label not in ("", "UNLABELLED") else text


def _authors(article: Element) -> Fields:
    """A chapter's own, or else those of its book. Editors are not authors."""
    lists = (*article.iterfind("AuthorList"), *article.iterfind("Book/AuthorList"))
    fields = []
    for author in next((list(each) for each in lists if each.get("Type") != "editors"), []):
        given = text_of(author.find("ForeName")) or text_of(author.find("Initials"))
        if family := text_of(author.find("LastName")):
            fields.append(("FAU", f"{family}, {given}".strip()))
        else:
            fields.append(("CN", text_of(author.find("CollectiveName"))))
    return fields
