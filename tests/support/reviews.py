"""Small reviews for tests, built straight in the store."""

from srdesk.engine.model import (
    PAIR,
    TA,
    Citation,
    FileImported,
    Placement,
    Row,
    SearchDetails,
    Verdict,
    Vote,
)
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.protocols.protocol_files import checked_config
from srdesk.engine.quality import override_gate
from srdesk.engine.screening import Ballot, cast, cast_each, likely_intents
from srdesk.engine.store import add_placements, add_sources, add_votes, read_records


def study(number, **fields):
    return Citation(
        **{
            "title": f"Synthetic study number {number}",
            "abstract": f"Background of study {number}. We followed {number + 10} adults.",
            "authors": (f"Author{number}, A.",),
            "year": 2000 + number % 25,
            **fields,
        }
    )


def add_records(review, citations, database="PubMed"):
    """Each citation becomes a record of its own. Returns their IDs."""
    rows = [Row(citation, (("title", citation.title),)) for citation in citations]
    blank = sum(not citation.abstract for citation in citations)
    with review.writing():
        first = review.ledger().catalogue.next_id
        entry = review.append(
            FileImported(
                file="made.csv", sha256="", format="csv", rows=len(rows), without_abstract=blank
            )
        )
        review.append(SearchDetails(import_id=entry, database=database))
        ids = add_sources(review, entry, rows)
        add_placements(review, entry, [Placement(at, first + n) for n, at in enumerate(ids)])
    return list(range(first, first + len(rows)))


PROTOCOL_TEXT = """# Walking for low mood

Question: does a walking programme lower depressive symptoms in adults?

## Eligibility
- Population: adults with depressive symptoms.
- Intervention: a walking programme, alone or in a group.
- Design: randomised trials.
"""


def draft(text=PROTOCOL_TEXT, **config):
    return Draft(text, checked_config({"core_criteria": ["adults", "walking"], **config}), stage=TA)


def confirm_protocol(review, text=PROTOCOL_TEXT, reason="", rescreen=None, **config):
    return confirm(review, draft(text, **config), "Tester", reason=reason, rescreen=rescreen)


def verdict(code, why="a reason"):
    """From INC, UNC or an exclusion code."""
    return Verdict({"INC": "include", "UNC": "unclear"}.get(code, "exclude"), code, why)


def model_votes(review, role, codes):
    """Store votes as a model's run would. `codes` maps record to code."""
    ledger = review.ledger()
    revision = ledger.confirmed_protocol(TA).revision
    add_votes(
        review,
        [
            model_vote(record, verdict(codes[record.id]), TA, revision, role)
            for record in read_records(review, ledger, codes)
        ],
    )


def both_models_vote(review, codes):
    model_votes(review, "A", codes)
    model_votes(review, "B", codes)


_INTENTS = {"PILOT": "pilot", "QC": "recheck", "VERIFY": "verify", "ADJ": "adjudicate"}


def person_votes(review, role, codes, reason="", stage=TA):
    """In a seat, as the person who sits there; in any other role, as the one at the desk."""
    seated = review.ledger().confirmed_protocol(stage).person_in(role) if role in PAIR else ""
    intent = "vote" if role in PAIR else _INTENTS.get(role, role.lower())
    ballots = [Ballot(seated or review.actor, each, verdict(code)) for each, code in codes.items()]
    return cast(review, stage, intent, ballots, reason=reason)


def decide(review, records, said, stage):
    """As a key does where the person has not said what kind of vote it is."""
    intents = likely_intents(review.ledger(), stage, review.actor, records, said)
    return cast_each(review, stage, review.actor, intents, said)


def mixed_studies(count):
    """For `by_keywords`: of each ten, two advance and one is disputed."""
    kinds = {0: "Walking", 1: "Walking", 2: "A disputed"}
    return [study(n, title=f"{kinds.get(n % 10, 'A diet')} trial number {n}") for n in range(count)]


def ready_to_screen(review, count=30, citations=None, **config):
    ids = add_records(review, citations or mixed_studies(count))
    confirm_protocol(review, **config)
    override_gate(review, "A test")
    return ids


def decisions(review, stage=TA):
    outcomes = review.ledger().outcomes[stage].items()
    return {record: each.decision.code for record, each in outcomes if each.decision}


def expected_codes(count):
    return {n + 1: "INC" if n % 10 < 3 else "E2" for n in range(count)}


def model_vote(record, said, stage, revision, role, voter="test-model"):
    seen = (record.id, record.lead_source, bool(record.citation.abstract))
    return Vote(stage, revision, role, *seen, voter, True, *said)
