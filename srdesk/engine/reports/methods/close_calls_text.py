"""Which of the AI's exclusions were put before a person, and what came of them."""

from itertools import pairwise

from srdesk.engine.model import TA, LikelihoodsGiven, counted
from srdesk.engine.quality import answered_close_calls, close_calls_from, without_likelihood
from srdesk.engine.reports.methods.method_facts import Evidence, Sentences, person, quoted, was
from srdesk.engine.reports.wording import listed


def close_calls(evidence: Evidence) -> Sentences:
    ledger = evidence.ledger
    if not evidence.models_screened(TA):
        return
    lacking = len(without_likelihood(ledger))
    if not ledger.log.logged(LikelihoodsGiven):
        if lacking:
            yield "The AI gave no likelihoods, so no exclusion was marked as a close call."
        return
    yield (
        "The AI also estimated each record’s likelihood of final inclusion, from 0 to 100. No "
        "decision rested on it. Exclusions that no person had read and that had a likelihood of at "
        f"least {close_calls_from(ledger)} were listed as close calls."
    )
    for before, after in pairwise(ledger.protocol_history(TA)):
        old, new = (each.config.qc.close_calls_from for each in (before, after))
        if old != new:
            why = f" (reason: {quoted(after.reason)})" if after.reason else ""
            yield f"That threshold was changed from {old} to {new}{why}."
    read, left = answered_close_calls(ledger), len(evidence.results.screening.close_calls)
    if read:
        yield (
            f"Of {counted(len(read) + left, 'close call')}, "
            f"{listed([*dict.fromkeys(person(each.person) for each in read)])} read {len(read):,} "
            f"with the AI’s reasons in view, and advanced {sum(each.rescued for each in read):,}."
        )
    if left:
        yield f"{counted(left, 'close call')} {was(left)} not read by any person."
    elif not read:
        yield "None is left unread."
    if lacking:
        yield f"{counted(lacking, 'unread exclusion')} had no likelihood, and could not be listed."
