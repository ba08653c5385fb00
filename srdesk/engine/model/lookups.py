"""What services answered about records. A failed request is no answer, and is never stored."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from srdesk.engine.model.entries import Fact, Logged
from srdesk.engine.model.flags import is_retracted
from srdesk.engine.model.notes import RecordCorrected
from srdesk.engine.model.record import Citation, Record

if TYPE_CHECKING:
    from srdesk.engine.model.ledger import Ledger

Finding = Literal[
    "not listed",  # the service does not know the identifier
    "other work",  # it knows it, under a title that is not the record's
    "found",
    "none",
    "retracted",
    "concern",
    "clear",
]
_ON_RETRACTION: tuple[Finding, ...] = ("retracted", "concern", "clear")  # the gravest first


class ServiceAnswer(NamedTuple):
    """It hangs on one of the record's sources, and follows that through merges and splits."""

    source: int
    identifier: str  # the record's own DOI or PMID
    finding: Finding
    text: str = ""  # the abstract, the retraction notice, or the other work's title
    pmid: str = ""  # that OpenAlex gave for a DOI


class AbstractsLookedUp(Fact):
    KIND = "abstracts_looked_up"

    service: str
    answers: tuple[ServiceAnswer, ...]


class RetractionsLookedUp(Fact):
    KIND = "retractions_looked_up"

    service: str
    answers: tuple[ServiceAnswer, ...]


LookedUp = AbstractsLookedUp | RetractionsLookedUp
A = TypeVar("A", bound=LookedUp)


class DatedAnswer(NamedTuple):
    entry: int
    at: str
    service: str
    answer: ServiceAnswer

    @property
    def date(self) -> str:
        return self.at[:10]


def _by_source(entries: Sequence[Logged[A]]) -> dict[int, list[DatedAnswer]]:
    found: dict[int, list[DatedAnswer]] = {}
    for logged in entries:
        for answer in logged.fact.answers:
            dated = DatedAnswer(logged.entry.id, logged.entry.at, logged.fact.service, answer)
            found.setdefault(answer.source, []).append(dated)
    return found


def answers_on(ledger: "Ledger", kind: type[A], record: int) -> list[DatedAnswer]:
    """Oldest first."""
    by_source = ledger.log.derived(kind, _by_source)
    sources = ledger.catalogue.sources_of[record]
    return sorted(dated for source in sources for dated in by_source.get(source, ()))


def open_questions(cited: Citation, answers: Sequence[DatedAnswer]) -> dict[str, tuple[str, str]]:
    """By each service that has yet to answer: the record's identifier, and the one to send."""
    asked = {"OpenAlex": (cited.doi, cited.doi), "PubMed": (cited.pmid, cited.pmid)}
    for each in () if cited.pmid else answers:
        if each.answer.pmid and each.answer.identifier == cited.doi:
            asked["PubMed"] = (cited.doi, each.answer.pmid)
    answered = {(each.service, each.answer.identifier) for each in answers}
    return {name: ids for name, ids in asked.items() if ids[0] and (name, ids[0]) not in answered}


def _first_finds(entries: Sequence[Logged[A]]) -> dict[int, DatedAnswer]:
    found: dict[int, DatedAnswer] = {}
    for logged in entries:
        for answer in logged.fact.answers:
            if answer.finding in ("found", "retracted", "concern"):
                dated = DatedAnswer(logged.entry.id, logged.entry.at, logged.fact.service, answer)
                found.setdefault(answer.source, dated)
    return found


def fetched_abstracts(ledger: "Ledger") -> Mapping[int, DatedAnswer]:
    """By source."""
    return ledger.log.derived(AbstractsLookedUp, _first_finds)


def with_fetched_abstract(record: Record, fetched: Mapping[int, DatedAnswer]) -> Record:
    """It fills a gap only: an imported abstract wins, also one that is imported later."""
    own = [fetched[source.id] for source in record.sources if source.id in fetched]
    if record.citation.abstract or not own:
        return record
    first = min(own)
    return record._replace(
        citation=record.citation._replace(abstract=first.answer.text),
        lead_source=first.answer.source,
        fetched=f"{first.service} on {first.date}",
    )


def _corrected_identifiers(
    entries: Sequence[Logged[RecordCorrected]],
) -> dict[tuple[int, str], tuple[int, object]]:
    return {
        (each.fact.source, name): (each.entry.id, value)
        for each in entries
        for name, value in each.fact.changes.items()
        if name in ("doi", "pmid")
    }


def _still_identifies(ledger: "Ledger", record: int, identifier: str) -> bool:
    """Not once a person has corrected it, as from a retracted article to its republication."""
    corrected = ledger.log.derived(RecordCorrected, _corrected_identifiers)
    field = "pmid" if identifier.isdigit() else "doi"
    keys = ((source, field) for source in ledger.catalogue.sources_of[record])
    made = [corrected[key] for key in keys if key in corrected]
    return not made or max(made)[1] == identifier


def retraction_answer(ledger: "Ledger", record: int) -> DatedAnswer | None:
    """The gravest of the services' latest words, as it was first said.

    "Not listed" takes no earlier word back.
    """
    standing: dict[tuple[str, str], DatedAnswer] = {}
    for each in answers_on(ledger, RetractionsLookedUp, record):
        key, finding = (each.service, each.answer.identifier), each.answer.finding
        is_news = key not in standing or standing[key].answer.finding != finding
        if is_news and finding in _ON_RETRACTION and _still_identifies(ledger, record, key[1]):
            standing[key] = each
    return min(
        standing.values(),
        key=lambda each: (_ON_RETRACTION.index(each.answer.finding), each.entry),
        default=None,
    )


def listed_retractions(ledger: "Ledger") -> dict[int, DatedAnswer]:
    """The records that a service calls retracted, or under an expression of concern."""
    records = ledger.catalogue.records_of(ledger.log.derived(RetractionsLookedUp, _first_finds))
    answers = ((record, retraction_answer(ledger, record)) for record in sorted(records))
    return {record: each for record, each in answers if each and each.answer.finding != "clear"}


def retraction_state(ledger: "Ledger", record: Record) -> Finding | None:
    """None for unknown. It is clear only once every service that can be asked has answered."""
    said = retraction_answer(ledger, record.id)
    if is_retracted(record):
        return "retracted"
    if said and said.answer.finding == "clear":
        answers = answers_on(ledger, RetractionsLookedUp, record.id)
        return None if open_questions(record.citation, answers) else "clear"
    return said.answer.finding if said else None


def retraction_sentence(dated: DatedAnswer) -> str:
    what = "under an expression of concern" if dated.answer.finding == "concern" else "retracted"
    notice = f" The notice: {dated.answer.text.rstrip('.')}." if dated.answer.text else ""
    return f"On {dated.date}, {dated.service} listed it as {what}.{notice}"
