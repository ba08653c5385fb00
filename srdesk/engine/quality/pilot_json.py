"""The pilot as plain data. A model's vote appears only beside a person's label."""

from collections.abc import Sequence

from srdesk.engine.model import Ledger, Vote, format_id
from srdesk.engine.quality.pilot import Pilot, PilotRow
from srdesk.engine.quality.pilot_patterns import find_patterns
from srdesk.engine.store import Review, read_records


def pilot_report(review: Review, ledger: Ledger, pilot: Pilot) -> dict[str, object]:
    def listed(rows: Sequence[PilotRow]) -> list[dict[str, object]]:
        records = read_records(review, ledger, [row.record for row in rows])
        return [
            {
                "id": format_id(row.record),
                "title": record.citation.title,
                "label": _vote(row.label),
                "ai": _vote(row.ai.votes[0] if row.ai else None),
                "likelihood": row.likelihood,
                "close_call": row.close_call,
                "A": _vote(row.models.a),
                "B": _vote(row.models.b),
                "ADJ": _vote(row.models.adjudicator),
            }
            for row, record in zip(rows, records, strict=True)
        ]

    compared, random, first = len(pilot.compared), pilot.sensitivity("random"), pilot.first_result
    return {
        "passed": pilot.passed,
        "on_condition": pilot.on_condition,
        "may_pass_on_condition": pilot.may_pass_on_condition,
        "gate_open": pilot.gate_open,
        "override": pilot.override.reason if pilot.override else None,
        "obstacles": pilot.obstacles,
        "revision": pilot.protocol.revision,
        "records": len(pilot.rows),
        "labelled": len(pilot.rows) - len(pilot.unlabelled),
        "compared": compared,
        "seeds": [
            {
                "label": seed.seed.name,
                "records": [format_id(record) for record in seed.records],
                "state": pilot.seed_state(seed),
            }
            for seed in pilot.seeds
        ],
        "missed": listed(pilot.missed),
        "sensitivity": {
            "random": {**random._asdict(), "lower_limit": random.lower_limit},
            "seeds": pilot.sensitivity("seed")._asdict(),
            "chosen": pilot.sensitivity("chosen")._asdict(),
            "tuning": pilot.sensitivity("tuning")._asdict(),
        },
        "agreement": {
            "reviewers": pilot.reviewers_agreement.figures(),
            "people_and_ai": pilot.people_agreement.figures(),
        },
        "conflicts": listed(pilot.conflicts),
        "share_advanced": len(pilot.advanced) / compared if compared else None,
        "share_unclear": pilot.codes["UNC"] / compared if compared else None,
        "codes": {code.code: pilot.codes[code.code] for code in pilot.protocol.codes},
        "patterns": find_patterns(pilot),
        "advanced": listed(pilot.advanced),
        "exclusions_to_read": listed(pilot.exclusions_to_read),
        "first_figures": first.model_dump() if first else None,
        "unlabelled": [format_id(record) for record in pilot.unlabelled],
    }


def _vote(vote: Vote | None) -> dict[str, str] | None:
    if vote is None:
        return None
    return {
        "d": vote.label,
        "code": vote.code,
        "why": vote.why,
        "quote": vote.quote,
        "by": vote.voter,
    }
