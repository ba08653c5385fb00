"""The statement on AI use: which models did what, when, by which route, and with what limits."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from srdesk.engine.ai import JOBS, ConnectionJob
from srdesk.engine.model import FT, LABELS, ROLE_NAMES, TA, Vote, counted
from srdesk.engine.reports.methods import slots
from srdesk.engine.reports.methods.method_facts import TOOL, Evidence, Sentences, period, was
from srdesk.engine.reports.wording import grouped, listed
from srdesk.engine.store import Exchange

_ROUTES = {
    "claude": "through the Claude API",
    "claude-batch": "through the Claude API in batches",
    "openai": "from an OpenAI-compatible server",
    "paste": "by copy and paste from a chat window",
}
_DUTIES = {"screening": ("A", "B"), "adjudication": ("ADJ",), "rechecking exclusions": ("QC",)}


def _answered(evidence: Evidence) -> list[Exchange]:
    """A test of a connection is no part of the review."""
    answered = (each for each in evidence.exchanges if each.ending == "answered")
    return [each for each in answered if each.call.job != ConnectionJob.NAME]


def uses(evidence: Evidence) -> Iterator[str]:
    """One line for each task and model that answered."""
    cast = (vote for vote in evidence.votes if vote.by_model)
    seats = grouped(cast, lambda vote: (vote.stage, vote.role, vote.voter))
    for stage in evidence.results.stages:
        for role, title in ROLE_NAMES.items():
            for (*seat, model), votes in seats.items():
                if seat == [stage, role]:
                    yield (
                        f"{title}, {stage.noun} screening: {model}, "
                        f"{counted(len(votes), 'vote')} {evidence.when(votes)}."
                    )
    others = (each for each in _answered(evidence) if JOBS[each.call.job].PURPOSE)
    tasks = grouped(others, lambda each: (each.call.job, each.model or each.call.model))
    for (job, model), answers in tasks.items():
        purpose = JOBS[job].PURPOSE
        yield (
            f"{purpose[0].upper()}{purpose[1:]}: {model}, {counted(len(answers), 'answer')} "
            f"{period(each.at for each in answers)}."
        )


def _duties(votes: Iterable[Vote]) -> str:
    held = {vote.role for vote in votes}
    return listed([name for name, roles in _DUTIES.items() if held.intersection(roles)])


def statement(evidence: Evidence) -> Sentences:
    """For the manuscript: each model once, with what it did and when."""
    cast = grouped((vote for vote in evidence.votes if vote.by_model), lambda vote: vote.voter)
    others = (each for each in _answered(evidence) if JOBS[each.call.job].PURPOSE)
    tasks = grouped(others, lambda each: each.model or each.call.model)
    if not (cast or tasks):
        where = " in this update" if evidence.results.rounds.is_update else ""
        yield f"No large language model was used through srdesk to select studies{where}."
        yield slots.OTHER_AI
        return
    tools = chain([TOOL], repeat("srdesk"))
    for model, votes in cast.items():
        by_stage = grouped(votes, lambda vote: vote.stage)
        parts = (
            f"{_duties(own)} {'at title/abstract' if stage is TA else 'at full text'}"
            for stage, own in sorted(by_stage.items(), key=lambda pair: pair[0] is FT)
        )
        yield (
            f"We used the large language model {model} in {next(tools)} "
            f"{evidence.when(votes)}, for {', and for '.join(parts)}."
        )
    for model, answers in tasks.items():
        purposes = [*dict.fromkeys(JOBS[each.call.job].PURPOSE for each in answers)]
        named = model if model in cast else f"the large language model {model} in {next(tools)}"
        yield f"We used {named} {period(each.at for each in answers)} for {listed(purposes)}."
    if routes := [*dict.fromkeys(_ROUTES[each.call.provider] for each in _answered(evidence))]:
        yield f"We obtained the answers {listed(routes)}."
    yield slots.RATIONALE
    yield from _pasted(evidence)
    yield from safeguards(evidence)


def opening(used: bool) -> Sentences:
    if used:
        yield f"Large language models were used through {TOOL}, as listed below."
        yield slots.RATIONALE
    else:
        yield f"No large language model was used through {TOOL} at these stages."
        yield slots.OTHER_AI


def routes(evidence: Evidence) -> Sentences:
    by_route = grouped(_answered(evidence), lambda each: each.call.provider)
    if parts := [
        f"{counted(len(own), 'call')} {_ROUTES[route]}" for route, own in by_route.items()
    ]:
        yield f"The answers came in {listed(parts)}."
    if by_route.keys() - {"paste"}:
        yield (
            "Each call to a server had a fresh context, and its model is named as the server "
            "reported it."
        )
    yield from _pasted(evidence)
    labels = evidence.ledger.confirmed_protocol(evidence.results.stage).config.model_labels
    if named := [f"{label} ({key})" for key, label in labels.items() if label]:
        yield f"The team’s own names for the models are {listed(named)}."


def _pasted(evidence: Evidence) -> Sentences:
    if pasted := sum(each.call.provider == "paste" for each in _answered(evidence)):
        yield (
            f"For the {counted(pasted, 'answer')} that {was(pasted)} pasted, the model is named as "
            "the person gave it: srdesk cannot confirm which model answered, with what settings, "
            "or that the conversation was fresh."
        )
        yield slots.CHAT_MODEL


def safeguards(evidence: Evidence) -> Sentences:
    if any(vote.by_model for vote in evidence.votes):
        yield (
            "The AI reviewers were given the confirmed criteria verbatim. A vote to exclude had to "
            "quote the text that was judged, and invalid answers were discarded."
        )
    attachments, sources_of = evidence.ledger.attachments, evidence.ledger.catalogue.sources_of
    full_text = evidence.results.flow.whole.full_text
    if scans := sum(
        any(
            v.by_model and not attachments.checkable(v, sources_of[record])
            for _, v in evidence.ledger.outcome(record, FT).counted_votes
        )
        for record in (full_text.having(*LABELS) if full_text else ())
    ):
        yield f"The quotes from {counted(scans, 'scanned report')} could not be checked by srdesk."
    yield "The protocol’s revisions, the prompts, all votes and the costs are in the supplement."
    yield (
        "As limitations, language models can misread a text and answer differently when asked "
        "again, and these studies may have been in their training data. Agreement between models "
        "does not measure accuracy, since they can share errors, also in a recheck."
    )
    yield slots.OTHER_AI
    yield slots.INTERESTS
