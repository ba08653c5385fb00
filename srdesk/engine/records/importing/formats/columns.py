"""What the columns of a table mean, by the names that databases and screening tools give them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from srdesk.engine.model import letters
from srdesk.engine.records.importing.formats import ovid, web_of_science
from srdesk.engine.records.importing.raw_record import Layout, Part

# Best first. Names are compared by their letters and digits alone.
_NAMES: dict[Part, str] = {
    "title": "title, article title, document title, study title, item title, primary title, "
    "paper title, public title, brief title, official title, scientific title, titles, ti, t1, "
    "title primary, display name, english title, title english, original title",
    "abstract": "abstract, abstract note, abstract text, abstracts, notes abstract, brief summary, "
    "summary, ab, n2, english abstract, abstract english, original abstract, detailed description",
    "authors": "author full names, authors, author, author names, author name, first authors, "
    "contributors, creators, af, au, a1, group authors, corporate author, first author, "
    "authors primary, authorships author display name, authorships raw author name",
    "year": "year, publication year, published year, pub year, year published, "
    "year of publication, py, y1, publication date, date of publication, date published, "
    "pub date, published, cover date, date, early access date, "
    "date registration3, date registration, date of registration, first posted",
    "doi": "doi, dois, item doi, digital object identifier, doi link, doi url, di, do, "
    "ids doi, doi doi, url doi",
    "pmid": "pmid, pubmed id, medline pmid, pubmed, pm, ids pmid",
    "journal": "journal, source title, journal title, journal name, publication title, "
    "journal book, secondary title, pub title, periodical, container title, venue, publication, "
    "book title, jf, t2, jo, so, alternate title3, alternate title1, "
    "periodical full, primary location source display name, primary location display name, "
    "host venue display name, source, periodical abbrev, title secondary",
    "volume": "volume, vol, journal volume, volume number, vl, biblio volume",
    "issue": "issue, journal issue, issue number, number, is, biblio issue",
    "pages": "pages, page range, pagination, page start, start page, first page, page, sp, bp, "
    "biblio first page, page info, other pages",
    "last_page": "page end, end page, last page, ep, biblio last page, other pages",
    "article_number": "art no, article number",
    "types": "document type, publication type, publication types, doctype, doctypes, type, "
    "type of work, article type, content type, study type, dt",
    "kind": "item type, type of reference, reference type, entry type, document identifier, ty",
    "language": "language, languages, language of original document, article language, la",
    "keywords": "keywords, keyword, author keywords, index keywords, keywords plus, mesh terms, "
    "mesh, subjects, subject terms, manual tags, automatic tags, ieee terms, conditions, "
    "condition, interventions, intervention, emtree drug index terms major focus, "
    "emtree medical index terms major focus, emtree drug index terms, "
    "emtree medical index terms, kw, de, descriptors, keywords display name",
    "url": "url, urls, link, study url, article url, document url, embase link, plink, pdf link, "
    "web address, full text link, fulltext url, links, ur, primary location landing page url",
    "origin": "name of database, database, long db name, library catalog, eid, central id, "
    "ut unique wos id, url, link, embase link, plink, pdf link, database provider, data source",
    "database": "long db name, name of database, database",
}
# In other languages. They come after the English names.
_TRANSLATED: dict[Part, str] = {
    "title": "titel, titre, titre de l'article, titulo, titulo del articulo, titulo do artigo, "
    "titolo, tytuł, název, başlık, judul, название, название статьи, название публикации, "
    "заглавие, заголовок, назва, 题名, 标题, 篇名, 题目, 文献标题, 中文标题, 題名, 標題, タイトル, "
    "論文名, 論文タイトル, 論題, 제목, 논문명, 논문제목, عنوان, العنوان",
    "abstract": "zusammenfassung, kurzfassung, résumé, resumen, resumo, riassunto, samenvatting, "
    "sammanfattning, streszczenie, abstrakt, abstrak, özet, аннотация, реферат, анотація, 摘要, "
    "中文摘要, 文摘, 抄録, 要旨, 要約, 概要, 초록, 국문 초록, 요약, چکیده, الملخص",
    "authors": "autor, autoren, autor(en), autor:innen, verfasser, autores, auteur, auteurs, "
    "autore, autori, författare, forfatter, autorzy, yazar, yazarlar, penulis, автор, авторы, "
    "автори, 作者, 著者, 著者名, 저자, 저자명, نویسندگان, المؤلف",
    "year": "jahr, erscheinungsjahr, publikationsjahr, année, année de publication, ano, "
    "año de publicación, ano de publicação, anno, anno di pubblicazione, jaar, rok, yıl, tahun, "
    "год, год издания, год публикации, рік, 年, 年份, 出版年, 发表年份, 発行年, 발행연도, "
    "발행년도, 연도, سال, السنة, date de publication, fecha de publicación, "
    "发表时间, 出版日期, 出版日付",
    "journal": "zeitschrift, revue, revista, periódico, rivista, tijdschrift, tidskrift, "
    "czasopismo, dergi, jurnal, журнал, 刊名, 期刊, 期刊名称, 雑誌名, 収録誌, 학술지명, 저널명, "
    "название журнала, quelle, fuente, fonte, источник, 文献来源, 来源",
    "volume": "band, jahrgang, volumen, том, 卷, 巻, 권",
    "issue": "heft, ausgabe, numéro, fascicolo, выпуск, 期, 号, 호",
    "pages": "seiten, páginas, pagine, strony, страницы, 页码, 頁碼, ページ, 페이지",
    "types": "dokumenttyp, type de document, tipo de documento, тип публикации, 文献类型, 来源库",
    "language": "sprache, langue, idioma, lingua, taal, язык, 语种, 言語, 언어",
    "keywords": "schlagwörter, schlüsselwörter, stichwörter, mots-clés, palabras clave, "
    "palavras-chave, parole chiave, trefwoorden, ключевые слова, 关键词, 關鍵詞, キーワード, "
    "주제어",
    "url": "lien, enlace, ссылка, 网址, 链接",
}
_KEYS = {
    part: list(filter(None, map(letters, f"{names}, {_TRANSLATED.get(part, '')}".split(","))))
    for part, names in _NAMES.items()
}
_PART_OF = {key: part for part, keys in _KEYS.items() for key in keys}
# A later name means something else where an earlier one is present: "Source" is the journal in
# Cochrane's tables, but the word "Scopus" in Scopus's.
_ONE_COLUMN: tuple[Part, ...] = ("journal", "issue", "types")
LONGEST_NAME = 60
_ENGLISH_IN_FRONT = re.compile(r"^[A-Za-z]+-(?=[\u4e00-\u9fff])")  # CNKI's "Title-题名"

# A column that only one database writes.
_TELLTALES = {
    "nctnumber": "ClinicalTrials.gov",
    "nihmsid": "PubMed",
    "pui": "Embase",
    "embaseaccessionid": "Embase",
    "ieeeterms": "IEEE Xplore",
    "trialid": "WHO ICTRP",
    "lensid": "Lens",
    "dimensionsurl": "Dimensions",
    "itemdoi": "SpringerLink",
    "utuniqueid": "Web of Science",
    "workid": "OpenAlex",
    "authorshipsrawauthorname": "OpenAlex",
    "来源库": "CNKI",
    "authorshipsauthordisplayname": "OpenAlex",
    "primarylocationdisplayname": "OpenAlex",
    "primarylocationsourcedisplayname": "OpenAlex",
}


def key(name: str) -> str:
    return letters(_ENGLISH_IN_FRONT.sub("", name)) if len(name) <= LONGEST_NAME else ""


def parts_named(cells: Iterable[str]) -> set[Part]:
    return {_PART_OF[each] for each in map(key, cells) if each in _PART_OF}


def part_named(cell: str) -> Part | None:
    return _PART_OF.get(key(cell))


def header_score(cells: Sequence[str]) -> int:
    """How many parts of a citation a row names. One alone may be chance, unless it is the title."""
    parts = parts_named(cells)
    return len(parts) if len(parts) > 1 or "title" in parts else 0


def is_header(line: str) -> bool:
    """Of a table of records, whatever its separator."""
    return header_score(re.split("[,;\t|]", line)) > 1


def is_ovids(header: Iterable[str]) -> bool:
    tags = {name.upper() for name in header}
    return "TI" in tags and (bool(tags & {"ORN", "VN"}) or {"UI", "SO"} <= tags)


@lru_cache(maxsize=256)
def layout_for(header: tuple[str, ...]) -> Layout:
    by_tag = {name.upper(): name for name in header}
    if is_ovids(header) or {"TI", "UT"} <= set(by_tag) or {"PT", "AU", "TI", "SO"} <= set(by_tag):
        known = (ovid if is_ovids(header) else web_of_science).LAYOUT.items()
        return {part: [by_tag[tag] for tag in tags if tag in by_tag] for part, tags in known}
    by_key = {key(name): name for name in reversed(header)}
    layout: dict[Part, Sequence[str]] = {}
    for part, keys in _KEYS.items():
        if present := [by_key[each] for each in keys if each in by_key]:
            layout[part] = present[:1] if part in _ONE_COLUMN else present
    return layout


def telltale_database(header: Sequence[str]) -> str:
    if is_ovids(header):
        return "Ovid"
    if {"mainid", "publictitle"} <= set(map(key, header)):
        return "WHO ICTRP"
    return next((_TELLTALES[key(name)] for name in header if key(name) in _TELLTALES), "")
