"""The services that people use, and all that differs between them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from srdesk.engine.model import Provider


class Service(NamedTuple):
    id: str
    name: str
    about: str  # for a person who sets it up
    address: str = ""  # the usual one
    example: str = ""  # if it has none
    known_by: str = ""  # a pattern that its addresses start with, after the scheme
    path: str = "/v1"  # what a bare host lacks
    key_page: str = ""
    key_header: str = ""  # besides Authorization
    lists_models: bool = True
    # Somebody's own server: its model may be small, and it may cut a prompt without saying so.
    own: bool = False
    more_context: str = "Choose a model with a longer context."
    output_limit: str = "max_tokens"
    # Sent with every call, until the server objects to one.
    takes_effort: bool = False
    settings: Mapping[str, object] = {}
    provider: Provider = "openai"


# Ollama takes 1 if it is told nothing, at which the same record gets different answers.
_STEADY = {"temperature": 0.2}

CLAUDE = Service(
    "claude",
    "Claude",
    "Make an API key in the Claude Console, and add credit there. A chat subscription has none.",
    address="https://api.anthropic.com",
    key_page="https://platform.claude.com/settings/keys",
    provider="claude",
)
OLLAMA = Service(
    "ollama",
    "Ollama",
    "Start Ollama and download a model. It needs no key. In its settings, raise the context "
    "length to 16k or more: with less, it drops the start of the protocol.",
    address="http://localhost:11434",
    known_by=r"[^/]*:11434(/|$)",
    own=True,
    more_context="In Ollama's settings, raise the context length to {tokens} or more, or start "
    "it with OLLAMA_CONTEXT_LENGTH={tokens}.",
    settings=_STEADY,
)
LM_STUDIO = Service(
    "lmstudio",
    "LM Studio",
    "Load a model with a context length of 16,000 or more, and start the server on the Developer "
    "tab. It needs no key unless you set one.",
    address="http://localhost:1234",
    known_by=r"[^/]*:1234(/|$)",
    own=True,
    more_context="In LM Studio, load the model again with a context length of {tokens} or more.",
    settings=_STEADY,
)
OPENAI = Service(
    "openai",
    "OpenAI",
    "Make an API key on the OpenAI platform, and add credit there. A chat subscription has none.",
    address="https://api.openai.com/v1",
    known_by=r"(\w+\.)?api\.openai\.com(/|$)",
    key_page="https://platform.openai.com/api-keys",
    output_limit="max_completion_tokens",
    takes_effort=True,
)
AZURE = Service(
    "azure",
    "Azure OpenAI",
    "Copy the endpoint and a key from your resource in the Azure portal, or ask whoever runs it. "
    "As the model, type the name of your deployment.",
    example="https://your-resource.openai.azure.com",
    known_by=r"[^/]*\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)(/|$)"
    r"|.*\?api-version=",
    path="/openai/v1",
    key_page="https://portal.azure.com",
    key_header="api-key",
    lists_models=False,  # its list holds what could be deployed, not what is
    output_limit="max_completion_tokens",
    takes_effort=True,
)
GEMINI = Service(
    "gemini",
    "Gemini",
    "Make an API key in Google AI Studio. Read its terms on what becomes of text sent for free.",
    address="https://generativelanguage.googleapis.com/v1beta/openai",
    known_by=r"generativelanguage\.googleapis\.com(/|$)",
    path="/v1beta/openai",
    key_page="https://aistudio.google.com/apikey",
    takes_effort=True,
)
OPENROUTER = Service(
    "openrouter",
    "OpenRouter",
    "One key reaches the models of many makers. Make it at OpenRouter, and add credit there.",
    address="https://openrouter.ai/api/v1",
    known_by=r"openrouter\.ai(/|$)",
    path="/api/v1",
    key_page="https://openrouter.ai/keys",
    takes_effort=True,
    settings={"transforms": []},  # or it may leave out the middle of a long prompt
)
OTHER = Service(
    "other",
    "Another server",
    "Any server that speaks OpenAI's chat protocol, such as llama.cpp, vLLM or your "
    "institution's gateway. Whoever runs it has the address and the key.",
    example="http://localhost:8080",
    own=True,
    more_context="Raise the server's context length to {tokens} or more: in llama.cpp with -c, "
    "in Ollama with OLLAMA_CONTEXT_LENGTH, in LM Studio when you load the model.",
    settings=_STEADY,
)
SERVICES = (CLAUDE, OLLAMA, LM_STUDIO, OPENAI, AZURE, GEMINI, OPENROUTER, OTHER)


def service_of(provider: Provider, address: str) -> Service:
    if provider != "openai":
        return CLAUDE
    rest = address.partition("://")[2].casefold()
    return next((s for s in SERVICES if s.known_by and re.match(s.known_by, rest)), OTHER)


def is_forwarded(model: str) -> bool:
    """Ollama passes the calls to such a model on to its own servers."""
    return bool(re.search(r"[-:]cloud(:latest)?$", model, re.IGNORECASE))
