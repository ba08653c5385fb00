"""Whether a model saw all of its prompt, judged by the tokens that its server counted."""

import regex

from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.ai.providers.services import OLLAMA
from srdesk.engine.model import Reply, Request

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
# No token spans two words. In scripts without spaces, one takes fewer than four characters.
_WORD = regex.compile(rf"(?V1)[{_UNSPACED}]{{1,4}}|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+|\p{{N}}+")
_MARGIN = 0.9
_BYTES_PER_TOKEN = 3  # few, so that the context that is advised will do
_MOST_CHARACTERS_PER_TOKEN, _NEAR = 6, 32
_SMALLEST_CONTEXT, _ADVISED_CONTEXT = 512, 16_384


def fewest_tokens(text: str) -> int:
    return int(len(_WORD.findall(text)) * _MARGIN)


def checked_for_cuts(route: Route, request: Request, reply: Reply) -> Reply:
    """The reply itself, or one that ends as a cut and says what to do."""
    # Claude refuses a prompt that is too long. Other models can be reached by its protocol too.
    if not (reply.usage and reply.usage.prompt) or (
        route.is_claude and request.model.startswith("claude-")
    ):
        return reply
    if reply.ending not in ("answered", "truncated"):
        return reply
    read, fewest = reply.usage.prompt, fewest_tokens(f"{request.system}\n{request.user}")
    if read < fewest:
        cause = f"it read {read:,} tokens of more than {fewest:,}"
    elif reply.context and read + reply.usage.output > reply.context:
        # Ollama also drops the prompt's start to make room for the answer.
        cause = f"its context of {reply.context:,} tokens cannot hold both that and the answer"
    elif route.service.own and _is_a_context_size(read, reply.context, request):
        # A small cut shows only in this. It can be chance, so the call is split and asked again.
        text = f"The server read {read:,} tokens, which looks like the size of its context."
        return reply._replace(ending="too long", text=text)
    else:
        return reply
    text = (
        f"The server at {route.host} cut the prompt: {cause}. The model may not have seen the "
        f"protocol, so its answer was not counted. {more_context(route, request, reply)}"
    )
    return reply._replace(ending="cut", text=text)


def _is_a_context_size(tokens: int, context: int, request: Request) -> bool:
    """Servers cut to their context, to one less or, as newer Ollamas do, to two more than half."""
    sizes: tuple[int, ...] = (tokens, tokens + 1, (tokens - 2) * 2)
    if context:
        return context in sizes
    # For a count that is low as well, coming near is enough.
    if len(request.system + request.user) > tokens * _MOST_CHARACTERS_PER_TOKEN:
        sizes += tuple(range(tokens - _NEAR, tokens + _NEAR + 1))
    return tokens % 1000 == 0 or any(n >= _SMALLEST_CONTEXT and n.bit_count() == 1 for n in sizes)


def more_context(route: Route, request: Request, reply: Reply) -> str:
    needed = len((request.system + request.user).encode()) // _BYTES_PER_TOKEN + request.max_tokens
    tokens = max(_ADVISED_CONTEXT, 2 ** max(needed, reply.context).bit_length())
    return (OLLAMA if reply.context else route.service).more_context.format(tokens=tokens)
