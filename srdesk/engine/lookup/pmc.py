"""PMC's open-access bucket: the versions of an article, and the PDF of each."""

import re
from typing import NamedTuple
from urllib.parse import quote

from srdesk.engine.lookup.client import Client
from srdesk.engine.lookup.services import PMC
from srdesk.engine.lookup.works import Copy, json_object, text_at, xml_root

_MOST_VERSIONS = 20
_PMCID = re.compile(r"PMC[0-9]+")
_VERSION = re.compile(r"(PMC[0-9]+\.[0-9]{1,6})/")
_PDF = re.compile(r"s3://pmc-oa-opendata/([^?]+)(?:\?md5=([0-9a-fA-F]+))?")


class Deposit(NamedTuple):
    """One version of an article."""

    pmid: str
    doi: str
    copy: Copy | None


def read_versions(body: bytes) -> list[str]:
    """The latest first."""
    root = xml_root(body)
    if not root.tag.endswith("ListBucketResult"):
        raise ValueError("no listing")
    prefixes = (each.text or "" for each in root.iterfind("{*}CommonPrefixes/{*}Prefix"))
    names = [found[1] for each in prefixes if (found := _VERSION.fullmatch(each))]
    return sorted(names, key=lambda name: -int(name.partition(".")[2]))[:_MOST_VERSIONS]


def read_deposit(body: bytes) -> Deposit:
    data, copy = json_object(body), None
    if not data.keys() & {"pmcid", "pmid", "doi", "pdf_url"}:
        raise ValueError("no article")
    if pdf := _PDF.fullmatch(text_at(data, "pdf_url")):
        copy = Copy(
            f"https://{PMC.host}/{quote(pdf[1])}",
            PMC.name,
            "accepted" if data.get("is_manuscript") else "published",
            text_at(data, "license_code"),
            (pdf[2] or "").lower(),
        )
    return Deposit(text_at(data, "pmid"), text_at(data, "doi").lower(), copy)


def pmc_copies(client: Client, pmcid: str, doi: str, pmid: str) -> list[Copy]:
    """Leaves out a version whose identifiers are another article's."""
    if not _PMCID.fullmatch(pmcid):
        return []
    copies = []
    for name in client.ask(PMC, f"?list-type=2&prefix={pmcid}.&delimiter=/", read_versions):
        deposit = client.ask(PMC, f"{name}/{name}.json", read_deposit)
        pairs = ((deposit.doi, doi), (deposit.pmid, pmid))
        agreements = [its == own for its, own in pairs if its and own]
        if deposit.copy and (any(agreements) or not agreements):
            copies.append(deposit.copy)
    return copies
