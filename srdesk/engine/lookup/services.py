"""The services, how often each may be asked, and the user's own keys for them."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

import keyring

from srdesk.engine.ai.providers.keys import checked_key
from srdesk.engine.errors import UserError


class Service(NamedTuple):
    name: str
    host: str
    pause: float  # seconds from a reply to the next request
    pause_with_key: float = 0
    key_variable: str = ""


# PubMed allows 3 requests a second, or 10 with a key.
PUBMED = Service("PubMed", "eutils.ncbi.nlm.nih.gov", 0.34, 0.11, "SRDESK_NCBI_KEY")
OPENALEX = Service("OpenAlex", "api.openalex.org", 0.02, 0.02, "SRDESK_OPENALEX_KEY")
PMC = Service("PMC", "pmc-oa-opendata.s3.amazonaws.com", 0.05)
_KEYCHAIN, _EMAIL = "srdesk", "contact address"


def site(host: str) -> Service:
    """A publisher or a repository."""
    return PMC if host == PMC.host else Service(host, host, 0.25)


def _saved(name: str) -> str:
    try:
        return keyring.get_password(_KEYCHAIN, name) or ""
    except Exception:  # each system's keychain has errors of its own
        return ""


def service_key(service: Service) -> str:
    """Empty if there is none: every service works without."""
    if not service.key_variable:
        return ""
    given = os.environ.get(service.key_variable, "").strip()
    return checked_key(given) if given else _saved(f"service {service.host}")


def contact_address() -> str:
    """PubMed asks for an email address, to warn before it blocks someone."""
    return os.environ.get("SRDESK_EMAIL", "").strip() or _saved(_EMAIL)


class Account(NamedTuple):
    openalex_key: str = ""
    ncbi_key: str = ""
    email: str = ""


_SECRETS = (f"service {OPENALEX.host}", f"service {PUBMED.host}", _EMAIL)


def saved_account() -> Account:
    return Account(*map(_saved, _SECRETS))


def save_account(account: Account) -> None:
    """Into the system's keychain. An empty value removes the saved one."""
    email = account.email.strip()
    if email and not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise UserError("That is not an email address. Correct it, or leave it empty.")
    values = (checked_key(account.openalex_key), checked_key(account.ncbi_key), email)
    for name, value, saved in zip(_SECRETS, values, saved_account(), strict=True):
        with suppress(Exception):
            if saved and not value:
                keyring.delete_password(_KEYCHAIN, name)
            elif value != saved:
                keyring.set_password(_KEYCHAIN, name, value)
        if _saved(name) != value:
            raise UserError(
                "The system's keychain did not take it. Unlock the keychain and try again. "
                "Look-ups work without a key too."
            )
