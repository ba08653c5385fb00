import pytest

from srdesk.engine.ai import Route
from srdesk.engine.ai.runs.whole_prompt import checked_for_cuts
from srdesk.engine.model import Reply, Request, Usage

ENGLISH = "Randomised participants received individual cognitive therapy for depression. " * 250
CHINESE = "随机分配的参与者接受了针对抑郁症的认知治疗。" * 250


@pytest.mark.parametrize(
    ("text", "read", "context", "ending"),
    [
        (ENGLISH, 3210, 0, "answered"),
        (ENGLISH, 4090, 0, "answered"),
        (ENGLISH, 1500, 0, "cut"),
        (ENGLISH, 2055, 0, "too long"),
        (ENGLISH, 4096, 0, "too long"),
        (ENGLISH, 3210, 3300, "cut"),
        (ENGLISH, 3210, 8192, "answered"),
        (CHINESE, 2900, 0, "answered"),
        (CHINESE, 1100, 0, "cut"),
    ],
    ids=lambda value: str(value)[:7],
)
def test_a_token_count_shows_a_cut(text, read, context, ending):
    request = Request("local", text, "", {}, 4000, "low", ())
    reply = Reply("answered", usage=Usage(read, 200), context=context)
    route = Route("openai", "http://localhost:8080/v1")
    assert checked_for_cuts(route, request, reply).ending == ending
