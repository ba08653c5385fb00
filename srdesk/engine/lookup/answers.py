"""Asking both services about records, and storing each batch of answers as it arrives."""

from collections.abc import Callable, Iterable, Sequence

from srdesk.engine.lookup.client import Client
from srdesk.engine.lookup.identify import Identified, Question, identify
from srdesk.engine.lookup.services import OPENALEX, PUBMED
from srdesk.engine.lookup.summary import (
    NO_IDENTIFIER,
    NOT_LISTED,
    OTHER_WORK,
    UNKNOWN,
    Result,
    listed_under,
)
from srdesk.engine.lookup.works import Work
from srdesk.engine.model import (
    DatedAnswer,
    Finding,
    Ledger,
    LookedUp,
    Record,
    ServiceAnswer,
    answers_on,
    open_questions,
)
from srdesk.engine.store import Review, read_records

Reader = Callable[[Work], tuple[Finding, str]]


def without_text(review: Review, ledger: Ledger, records: Iterable[int]) -> list[Record]:
    """A whole review's abstracts would fill the memory, and no question needs them."""

    def bare(record: Record) -> Record:
        sources = (s._replace(citation=s.citation._replace(abstract="")) for s in record.sources)
        cited = record.citation._replace(abstract="")
        return record._replace(citation=cited, sources=tuple(sources))

    return list(map(bare, read_records(review, ledger, records)))


class Inquiry:
    """Answers after the ledger entry `since` are not asked for again, which is how it resumes."""

    def __init__(self, review: Review, ledger: Ledger, kind: type[LookedUp], since: int) -> None:
        self._review, self._ledger, self._kind, self._since = review, ledger, kind, since
        self._arrived: dict[int, list[DatedAnswer]] = {}

    def answers(self, record: Record) -> list[DatedAnswer]:
        """Those about the identifiers that it has now."""
        own = (record.citation.doi, record.citation.pmid)
        stored = answers_on(self._ledger, self._kind, record.id)
        recent = (a for a in stored if a.entry > self._since and a.answer.identifier in own)
        return [*recent, *self._arrived.get(record.id, ())]

    def questions(self, record: Record) -> dict[str, tuple[str, str]]:
        answers = self.answers(record)
        found = any(each.answer.finding == "found" for each in answers)
        return {} if found else open_questions(record.citation, answers)

    def ask(self, client: Client, records: Sequence[Record], fields: str, read: Reader) -> None:
        """PubMed first, whose text is the cleaner, and again for PMIDs that OpenAlex revealed."""
        for service, revealed in ((PUBMED, False), (OPENALEX, False), (PUBMED, True)):
            questions = [
                Question(record, *ids)
                for record in records
                if (ids := self.questions(record).get(service.name))
                and (ids[0] != ids[1]) == revealed
            ]
            for batch in filter(None, identify(client, service, questions, fields)):
                answers = tuple(_answer(each, read, service is OPENALEX) for each in batch)
                entry = self._review.append(self._kind(service=service.name, answers=answers))
                for each, answer in zip(batch, answers, strict=True):
                    arrived = self._arrived.setdefault(each.question.record.id, [])
                    arrived.append(DatedAnswer(entry, "", service.name, answer))

    def why_nothing(self, record: Record) -> Result | None:
        """None if every service has answered, and one of them about this very record."""
        answers = self.answers(record)
        if waiting := self.questions(record):
            return Result(record.id, UNKNOWN, f"{' and '.join(waiting)} gave no answer.")
        if not answers:
            return Result(record.id, NO_IDENTIFIER)
        if any(each.answer.finding not in ("not listed", "other work") for each in answers):
            return None
        if other := next((each for each in answers if each.answer.finding == "other work"), None):
            return Result(record.id, OTHER_WORK, listed_under(other.service, other.answer.text))
        return Result(record.id, NOT_LISTED)


def _answer(found: Identified, read: Reader, reveals_pmid: bool) -> ServiceAnswer:
    source, identifier = found.source, found.question.identifier
    if not found.work:
        finding: Finding = "other work" if found.other_title else "not listed"
        return ServiceAnswer(source, identifier, finding, found.other_title)
    pmid = found.work.citation.pmid if reveals_pmid else ""
    return ServiceAnswer(source, identifier, *read(found.work), pmid)
