"""A scripted chat whose answers carry likelihoods, given through the pasting route."""

import json

from srdesk.engine.ai import accept_answer, job_of, open_prompts
from srdesk.engine.model import format_id
from srdesk.engine.store import read_request
from tests.support.model_server import decision


def chat(review, job, said):
    """`said` maps a record to (code, p), or is a function of role and record. Else it is E2, 0."""
    answer_for = said if callable(said) else lambda _, record: said.get(record, ("E2", 0))
    for _ in ("the reviewers", "then the adjudicator"):
        for call in open_prompts(review, job):
            items = []
            for item in read_request(review, call.id).items:
                code, p = answer_for(call.role, item.record)
                items.append(decision(format_id(item.record), item.text, code) | {"p": p})
            text = json.dumps({"decisions": items})
            accept_answer(review, job_of, text, "test-model", call.name)
