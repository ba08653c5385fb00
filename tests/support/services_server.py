"""A stand-in for PubMed, PMC, OpenAlex and publishers' sites, on loopback, with their habits."""

import hashlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from srdesk.engine.model import Citation

PUBMED, OPENALEX = "eutils.ncbi.nlm.nih.gov", "api.openalex.org"
PMC, PUBLISHER = "pmc-oa-opendata.s3.amazonaws.com", "journals.example.org"
PAGE = b"<!doctype html><html><title>Just a moment</title><p>Checking your browser<br></html>"


class Reply(NamedTuple):
    status: int = 200
    body: object = b""  # bytes, text, or what becomes JSON
    headers: tuple = ()
    cut: bool = False  # the connection closes in the middle of it


WEB_PAGE = Reply(200, PAGE)
OVERLOADED = Reply(503, PAGE)
TOO_FAST = Reply(
    429, {"error": "Rate limit"}, (("X-RateLimit-Remaining", "900"), ("Retry-After", "0"))
)
USED_UP = Reply(
    429,
    {"error": "Rate limit"},
    (("X-RateLimit-Remaining", "0"), ("X-RateLimit-Reset", "30000"), ("Retry-After", "30000")),
)


def redirect(link, status=302):
    return Reply(status, headers=(("Location", link),))


@dataclass
class Article:
    """A made-up publication. Without a PMID it is not in PubMed."""

    number: int
    title: str
    abstract: str = ""
    doi: str = ""
    pmid: str = ""
    in_openalex: bool = True
    abstract_in_openalex: bool = True
    added: str = "2020/06/15"
    notice: str = ""  # a RefType of PubMed's
    retracted: bool = False  # in OpenAlex
    cites: tuple = ()  # numbers
    locations: list = field(default_factory=list)  # (link, version)
    deposits: list = field(default_factory=list)  # in PMC: (PDF or None, is a manuscript)

    @property
    def pmcid(self):
        return f"PMC{self.number}" if self.deposits else ""

    def cited(self, *fields):
        """As an export with only these fields beside the title has it."""
        return Citation(self.title, year=2020, **{name: getattr(self, name) for name in fields})

    def as_work(self):
        index = {}
        for place, word in enumerate(self.abstract.split() * self.abstract_in_openalex):
            index.setdefault(word, []).append(place)
        locations = [
            {"is_oa": True, "pdf_url": link, "version": version, "license": "cc-by"}
            for link, version in self.locations
        ]
        pmid = {"pmid": f"https://pubmed.ncbi.nlm.nih.gov/{self.pmid}"} if self.pmid else {}
        return {
            "id": f"https://openalex.org/W{self.number}",
            "doi": f"https://doi.org/{self.doi}" if self.doi else None,
            "ids": pmid,
            "title": self.title,
            "type": "article",
            "language": "en",
            "publication_year": 2020,
            "biblio": {"volume": "7", "issue": None, "first_page": str(self.number * 10)},
            "authorships": [{"author": {"display_name": f"Ann Writer{self.number}"}}],
            "primary_location": {"source": None},
            "abstract_inverted_index": dict(sorted(index.items())) or None,
            "is_retracted": self.retracted,
            "referenced_works": [f"https://openalex.org/W{each}" for each in self.cites],
            "best_oa_location": locations[0] if locations else None,
            "locations": locations,
        }

    def as_xml(self):
        abstract = f"<Abstract><AbstractText>{escape(self.abstract)}</AbstractText></Abstract>"
        notice = (
            f'<CommentsCorrectionsList><CommentsCorrections RefType="{self.notice}"><RefSource>'
            "J Made Up. 2024;9:1</RefSource><PMID>99</PMID></CommentsCorrections>"
            "</CommentsCorrectionsList>"
        )
        ids = "".join(
            f'<ArticleId IdType="{kind}">{escape(value)}</ArticleId>'
            for kind, value in (("doi", self.doi), ("pmc", self.pmcid))
            if value
        )
        return (
            f"<PubmedArticle><MedlineCitation><PMID>{self.pmid}</PMID><Article><Journal>"
            "<JournalIssue><PubDate><Year>2020</Year></PubDate></JournalIssue></Journal>"
            f"<ArticleTitle>{escape(self.title)}.</ArticleTitle>{abstract * bool(self.abstract)}"
            f"</Article>{notice * bool(self.notice)}</MedlineCitation><PubmedData>"
            f"<ArticleIdList>{ids}</ArticleIdList></PubmedData></PubmedArticle>"
        )


class Request(NamedTuple):
    host: str
    path: str
    params: dict  # from the address and the body
    address: str
    headers: dict
    at: float


class ServicesServer:
    def __init__(self):
        self.articles, self.requests, self.files = [], [], {}
        self.withheld = set()  # numbers of articles that are counted, but not sent
        self.most_listed = 9999
        self.before_reply = lambda request: None
        self._scripts = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.services, self._http.handle_error = self, lambda *_: None
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def add(self, topic="walking", **fields):
        number = len(self.articles) + 1
        word = hashlib.sha256(str(number).encode()).hexdigest()
        made = {
            "title": f"A trial of {topic} with {word[:12]} and {word[12:24]} in {word[24:36]}",
            "abstract": f"We studied {topic} in trial {number}, and we found little.",
            "doi": f"10.5555/made.{number}",
            "pmid": str(30_000_000 + number),
        }
        self.articles.append(Article(number, **made | fields))
        return self.articles[-1]

    def publish(self, article, reply, version="publishedVersion", host=PUBLISHER):
        """Lists an open PDF for the article, behind which is this reply or these bytes."""
        link = f"https://{host}/{article.number}/{len(article.locations)}.pdf"
        self.files[link] = reply if isinstance(reply, Reply) else Reply(200, reply)
        article.locations.append((link, version))
        return link

    def script(self, where, reply, times=10**9, after=0):
        """Answers requests whose address holds `where` so, once `after` of them have passed."""
        self._scripts.append({"where": where, "reply": reply, "times": times, "after": after})

    def mend(self):
        self._scripts.clear()
        self.withheld.clear()
        self.requests.clear()
        self.before_reply = lambda request: None

    def asked(self, where):
        return [each for each in self.requests if where in each.address]

    def answer(self, request):
        self.requests.append(request)
        self.before_reply(request)
        for script in (each for each in self._scripts if each["where"] in request.address):
            script["after"] -= 1
            if -script["times"] <= script["after"] < 0:
                return script["reply"]
        if request.host == PUBMED:
            return (self._esearch if "esearch" in request.path else self._efetch)(request.params)
        if request.host == OPENALEX:
            return self._openalex(request)
        if request.host == PMC:
            return self._pmc(request)
        return self.files.get(f"https://{request.address}", Reply(404, PAGE))

    def _esearch(self, params):
        start, most = int(params.get("retstart", 0)), int(params.get("retmax", 20))
        if start >= self.most_listed:
            return Reply(200, {"esearchresult": {"ERROR": "'retstart' cannot be that large"}})
        in_pubmed = [each for each in self.articles if each.pmid]
        words = params["term"].lower().split()
        known = [word for word in words if any(word in each.title.lower() for each in in_pubmed)]
        first, last = params.get("mindate", "0"), params.get("maxdate", "9")
        hits = [
            each.pmid
            for each in reversed(in_pubmed)
            if known and first <= each.added <= last
            if all(word in each.title.lower() for word in known)
        ]
        result = {
            "count": str(len(hits)),
            "idlist": hits[start : min(start + most, self.most_listed)],
            "querytranslation": " AND ".join(f'"{word}"[All Fields]' for word in known),
            "errorlist": {"phrasesnotfound": [word for word in words if word not in known]},
        }
        return Reply(200, {"header": {"type": "esearch"}, "esearchresult": result})

    def _efetch(self, params):
        wanted = set(params["id"].split(","))
        if len(wanted) > 200:
            return Reply(414, PAGE)
        found = (a for a in self.articles if a.pmid in wanted and a.number not in self.withheld)
        articles = "".join(map(Article.as_xml, found))
        return Reply(200, f'<?xml version="1.0" ?><PubmedArticleSet>{articles}</PubmedArticleSet>')

    def _openalex(self, request):
        params, works = request.params, [each for each in self.articles if each.in_openalex]

        def selected(article):
            work = article.as_work()
            return {key: work[key] for key in params["select"].split(",")}

        if name := request.path.removeprefix("works").lstrip("/"):
            named = (a for a in works if name in (f"https://doi.org/{a.doi}", f"pmid:{a.pmid}"))
            return next((Reply(200, selected(each)) for each in named), Reply(404, PAGE))
        key, _, given = params["filter"].partition(":")
        values, per_page = set(given.split("|")), int(params.get("per_page", 25))
        too_long = len(f"https://{request.address}") > 4094
        if len(values) > 100 or per_page > 100 or "," in given or too_long:
            return Reply(400, {"error": "Invalid query parameters error.", "message": "Too much."})
        if key == "doi":
            hits = [each for each in reversed(works) if each.doi in values]
        elif key == "cites":
            hits = [each for each in works if any(f"W{n}" in values for n in each.cites)]
        else:
            cited = {n for each in works if f"W{each.number}" in values for n in each.cites}
            hits = [each for each in works if each.number in cited]
        start = int(params.get("cursor", "*").strip("*=") or 0)
        page = hits[start : start + per_page]
        meta = {"count": len(hits), "next_cursor": f"{start + per_page}==" if page else None}
        results = [selected(each) for each in page if each.number not in self.withheld]
        return Reply(200, {"meta": meta, "results": results})

    def _pmc(self, request):
        versions = {
            f"{each.pmcid}.{number}": (each, *deposit)
            for each in self.articles
            for number, deposit in enumerate(each.deposits, 1)
        }
        if not request.path:
            names = (name for name in versions if name.startswith(request.params["prefix"]))
            listing = "".join(
                f"<CommonPrefixes><Prefix>{n}/</Prefix></CommonPrefixes>" for n in names
            )
            space = "http://s3.amazonaws.com/doc/2006-03-01/"
            return Reply(200, f'<ListBucketResult xmlns="{space}">{listing}</ListBucketResult>')
        name = request.path.partition("/")[0]
        article, pdf, is_manuscript = versions[name]
        if request.path.endswith(".pdf"):
            return Reply(200, pdf)
        about = {"pmcid": article.pmcid, "pmid": int(article.pmid), "doi": article.doi.upper()}
        about |= {"is_manuscript": is_manuscript, "license_code": "CC BY" if pdf else "TDM"}
        if pdf:
            digest = hashlib.md5(pdf).hexdigest()
            about["pdf_url"] = f"s3://pmc-oa-opendata/{name}/{name}.pdf?md5={digest}"
        return Reply(200, about)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        address = urlsplit(self.path)
        host, _, path = address.path[1:].partition("/")
        params = dict(parse_qsl(address.query) + parse_qsl(form))
        request = Request(
            host, unquote(path), params, self.path[1:], dict(self.headers), time.monotonic()
        )
        status, body, headers, cut = self.server.services.answer(request)
        if not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in (*headers, ("Content-Length", len(body))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if cut else body)

    def do_POST(self):
        self.do_GET()
