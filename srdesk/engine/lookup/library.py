"""The way to a report through a person's library. These links are for a browser alone."""

from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import link_to
from srdesk.engine.model import Citation

_PLACEHOLDERS = ("$@", "{url}", "%s")


class Library(NamedTuple):
    resolver: str = ""  # an OpenURL link resolver
    proxy: str = ""  # what goes before an address, or an address with a placeholder


def checked_library(library: Library) -> Library:
    def checked(address: str, name: str) -> str:
        address = address.strip()
        address = address if not address or "://" in address[:12] else f"https://{address}"
        try:
            parts = urlsplit(address)
            usable = parts.scheme in ("http", "https") and "." in (parts.hostname or "")
        except ValueError:
            usable = False
        if address and not (usable and len(address.split()) == 1):
            raise UserError(f"The {name} is not a web address. Copy it from your library's pages.")
        return address

    resolver, proxy = checked(library.resolver, "link resolver"), checked(library.proxy, "proxy")
    if proxy and not (proxy.endswith("=") or any(each in proxy for each in _PLACEHOLDERS)):
        raise UserError(
            "The proxy's address must end in “url=”, or have $@ where the article's address goes."
        )
    return Library(resolver, proxy)


def library_link(cited: Citation, library: Library) -> str:
    """Empty if the record gives nothing to go by. A resolver finds reports without a DOI too."""
    if library.resolver and (cited.doi or cited.pmid or cited.title):
        base = library.resolver.rstrip("?&")
        return f"{base}{'&' if '?' in base else '?'}{urlencode(_open_url(cited), quote_via=quote)}"
    link, proxy = link_to(cited), library.proxy
    if not (link and proxy):
        return link
    # EZproxy's "url=" takes the address as it is. Its "qurl=" and other proxies want it encoded.
    placeholder = next((each for each in _PLACEHOLDERS if each in proxy), "")
    before, _, after = proxy.partition(placeholder) if placeholder else (proxy, "", "")
    raw = before.endswith(("/login?url=", "/")) and not after
    return f"{before}{link if raw else quote(link, safe='')}{after}"


def _open_url(cited: Citation) -> list[tuple[str, str]]:
    """OpenURL 1.0, for a journal article."""
    fields = (
        ("url_ver", "Z39.88-2004"),
        ("rft_val_fmt", "info:ofi/fmt:kev:mtx:journal"),
        ("rfr_id", "info:sid/srdesk"),
        ("rft_id", cited.doi and f"info:doi/{cited.doi}"),
        ("rft_id", cited.pmid and f"info:pmid/{cited.pmid}"),
        ("rft.genre", "article"),
        ("rft.atitle", cited.title[:500]),
        ("rft.jtitle", cited.journal),
        ("rft.date", str(cited.year or "")),
        ("rft.volume", cited.volume),
        ("rft.issue", cited.issue),
        ("rft.spage", cited.pages.partition("-")[0]),
        ("rft.aulast", cited.authors[0].partition(",")[0] if cited.authors else ""),
    )
    return [(name, value) for name, value in fields if value]
