import json
import re

from hypothesis import given
from hypothesis import strategies as st

from srdesk.engine.ai import ScreenJob, accept_answer, job_of, open_prompts
from srdesk.engine.ai.answers import find_object
from tests.support.reviews import ready_to_screen, study


def typeset(answer):
    text = json.dumps(answer, indent=2, ensure_ascii=False)
    text = re.sub(r'(?<=[\s\[{])"', "“", text).replace('"', "”")
    return re.sub(r"(?m)^ +", lambda indent: "\u00a0" * len(indent[0]), text)


def test_an_answer_from_a_chat_window_is_accepted(review):
    ready_to_screen(review, citations=[study(1, title='The "green" diet, in “frail” mice')])
    (prompt,) = open_prompts(review, ScreenJob(), most=1)
    quote = 'The "green" diet, in “frail” mice'
    item = {"id": "R00001", "why": "Mice", "quote": quote, "code": "E2", "d": "exclude"}
    pasted = f"Here it is:\n\n{typeset({'prompt': prompt.name, 'decisions': [item]})}"
    assert accept_answer(review, job_of, pasted, "A chat").settled[1:3] == (1, {})


@given(st.lists(st.text("ab ,:“”\\\n[", max_size=12), min_size=1, max_size=3))
def test_typeset_text_is_read_as_it_was_meant_or_not_at_all(texts):
    answer = {"decisions": [{"why": text, "n": 1, "list": ["x", "y"]} for text in texts]}
    found = find_object(typeset(answer), "decisions")
    if found or not re.search("[“”]", "".join(texts)):
        plain = str.maketrans("“”", '""')
        assert [e["why"].translate(plain) for e in found["decisions"]] == [
            text.translate(plain) for text in texts
        ]
