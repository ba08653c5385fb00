"""Testing a connection: one made-up record goes through the real prompt and checks."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from srdesk.engine.ai.answers import Fault, find_object
from srdesk.engine.ai.jobs.seated_model import Judged, SeatedModel
from srdesk.engine.ai.prompts import TEXT, citation_text, object_of, user_message
from srdesk.engine.ai.providers.routes import Route, Routing
from srdesk.engine.ai.runs.approval import Approval
from srdesk.engine.ai.runs.job import Job
from srdesk.engine.ai.runs.requests import batches, build_request
from srdesk.engine.ai.runs.runner import run_job
from srdesk.engine.ai.runs.whole_prompt import more_context
from srdesk.engine.errors import UserError
from srdesk.engine.folders import resource
from srdesk.engine.fulltext import read_report
from srdesk.engine.model import (
    TA,
    Call,
    Citation,
    Fact,
    Item,
    Ledger,
    Protocol,
    Reply,
    Seat,
    Stage,
    Verdict,
)
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import CONFIG_NAME, TEXT_NAME, read_draft, resolve_model
from srdesk.engine.protocols.revisions import shipped_prompts
from srdesk.engine.store import Review

MADE_UP = Citation(
    "Watering tomato seedlings in the morning or the evening: a made-up greenhouse experiment",
    "We allocated 120 tomato seedlings (Solanum lycopersicum) to morning or evening irrigation. "
    "After six weeks, morning irrigation had increased stem elongation by 2.4 cm and reduced "
    "foliar mildew, whereas root biomass and chlorophyll concentration were indistinguishable "
    "between the groups. Horticultural recommendations should consider the timing of irrigation.",
)
_ROLE, _ITEM = "A", 1
_RECORDS_MEASURED = 1000
_USUAL_ABSTRACTS, _USUAL_REPORT = 10_000, 60_000  # characters in a call, until there are real ones
_START_UNREAD = "it lacks the check number from the start of the prompt"


class ConnectionTested(Fact):
    KIND = "connection_tested"

    number: int
    model: str  # as the server reported it
    verdict: Verdict


class Tested(NamedTuple):
    message: str  # what was shown to work; or the cause and the cure
    answer: ConnectionTested | None
    spent_usd: float


def _protocol(ledger: Ledger) -> Protocol:
    """The demo's stands in until the review has confirmed its own."""
    if confirmed := ledger.protocol(TA):
        return confirmed
    draft = read_draft(resource("demo", TEXT_NAME), resource("demo", CONFIG_NAME), TA)
    return Protocol(
        stage=TA, revision=0, change="first", text=draft.text, config=draft.config,
        reviewer_text=draft.text, models={"A": ""}, prompts=shipped_prompts(TA),
    )  # fmt: skip


class _TestedModel(SeatedModel):
    def __init__(self, protocol: Protocol, job: "ConnectionJob") -> None:
        super().__init__(protocol, "A")
        self._job, self.title, self.model, self.seat = job, "Test", job.model, job.seat
        if job.characters:
            self.system = f"The check number is {job.number}.\n\n{self.system}"
            self.schema = object_of(check_number=TEXT, **self.schema["properties"])

    def items(self, review: Review, ledger: Ledger, records: Sequence[int]) -> Iterator[Item]:
        note = ""
        if repeats := -(-self._job.characters // len(MADE_UP.abstract)):
            note = (
                "The abstract is repeated here only to make this message as long as a real one: "
                f"{' '.join([MADE_UP.abstract] * repeats)}\n"
                'Start your JSON object with one more key, "check_number", and give there the '
                "check number from the first line of your instructions."
            )
        return (Item(record, citation_text(MADE_UP), note=note) for record in records)

    def entries(self, answer: str) -> list[Any] | None:
        entries = super().entries(answer)
        given = (find_object(answer, self.answer_key) or {}).get("check_number")
        return entries and [e | {"check_number": given} for e in entries if isinstance(e, dict)]

    def checked(self, review: Review, entry: Mapping[str, Any], item: Item) -> Judged:
        if self._job.characters and str(self._job.number) not in str(entry["check_number"]):
            raise Fault(_START_UNREAD)
        return super().checked(review, entry, item)

    def keep(
        self, review: Review, found: Sequence[tuple[Item, Judged]], model: str, call: Call
    ) -> None:
        verdict = found[0][1].verdict
        review.append(ConnectionTested(number=self._job.number, model=model, verdict=verdict))


class ConnectionJob(Job):
    """It needs no protocol or pilot, since it is shown none of the review's records."""

    NAME = "connection"
    STAGE = TA

    model: str
    seat: Seat
    number: int  # tells one test from another
    characters: int = 0  # if set, the message is this long, and the number must come back

    @property
    def route(self) -> Route:
        return Routing().route(self.seat)

    def revision(self, ledger: Ledger) -> int:
        return 0

    def reviewers(self, review: Review, ledger: Ledger) -> Mapping[str, _TestedModel]:
        return {_ROLE: _TestedModel(_protocol(ledger), self)}

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        return {} if self.answer(ledger) else {_ROLE: [_ITEM]}

    def answer(self, ledger: Ledger) -> ConnectionTested | None:
        return next(
            (t for t in ledger.log.facts(ConnectionTested) if t.number == self.number), None
        )


def connection_job(review: Review, stage: Stage, model: str, seat: Seat) -> ConnectionJob:
    """A seat that is reached by batch is tested by a direct call, which takes seconds."""
    ledger, route = review.ledger(), Routing(by_batch=False).route(seat)
    if not (route.is_claude or model.strip()):
        raise UserError("Name the model: choose one from the server's list, or type its name.")
    used = {each.number for each in ledger.log.facts(ConnectionTested)}
    while (number := 10_000 + secrets.randbelow(90_000)) in used:
        pass
    return ConnectionJob(
        model=resolve_model(model.strip()),
        seat=Seat(provider=route.provider, endpoint=seat.endpoint),
        number=number,
        characters=_longest_message(review, ledger, stage) if route.service.own else 0,
    )


def _longest_message(review: Review, ledger: Ledger, stage: Stage) -> int:
    if stage is not TA:
        stored = ledger.attachments.stored
        pages = {
            record: sum(stored[file.sha256].pages for file in files)
            for record in stage.candidates(ledger)
            if (files := ledger.pdfs(record)) and stored[files[0].sha256].has_text
        }
        if not pages:
            return _USUAL_REPORT
        return len(read_report(review, ledger, max(pages, key=pages.__getitem__)).text)
    records = list(ledger.catalogue.records)
    spread = records[:: len(records) // _RECORDS_MEASURED + 1]
    reviewer = SeatedModel(_protocol(ledger), "A")
    packed = batches(review, ledger, reviewer, spread, Progress(), small_server=True)
    return max((len(user_message(batch, {})) for batch in packed), default=_USUAL_ABSTRACTS)


def try_connection(
    review: Review,
    job: ConnectionJob,
    approval: Approval,
    progress: Progress,
    typed_key: str = "",
    typed_workspace: str | None = None,
) -> Tested:
    ended = run_job(
        review, job, approval, progress, typed_keys={job.route.address: typed_key},
        typed_workspace=typed_workspace, abandon=progress.stop_requested,
    )  # fmt: skip
    ledger = review.ledger()
    reviewer = job.reviewers(review, ledger)[_ROLE]
    request = build_request(reviewer, reviewer.items(review, ledger, [_ITEM]), {})
    if answer := job.answer(ledger):
        message = f"It works: {answer.model} gave an answer that passed every check."
        if job.characters:
            words = round(len(f"{request.system} {request.user}".split()), -2)
            message += f" It read the start of a prompt of about {words:,} words, as a run needs."
    elif ended.stop == "paused":
        message = "The test was stopped before an answer came."
    elif ended.stop == "blocked" or not ended.cause:
        message = ended.message
    elif _START_UNREAD in ended.cause:
        message = (
            "The model did not repeat a number from the start of the prompt, so it may not see "
            "the protocol either. Either the server cuts long prompts, or the model is too small. "
            f"{more_context(job.route, request, Reply('answered'))} If it is that long already, "
            "choose a larger model."
        )
    else:
        message = f"The server was reached, but gave no usable answer: {ended.cause}"
    return Tested(message, answer, ended.spent_usd)
