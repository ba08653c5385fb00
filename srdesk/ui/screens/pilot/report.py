"""The pilot's figures: a 2 x 2 table and the sensitivity first, and the details folded away."""

from collections.abc import Iterator, Sequence

from srdesk.engine.model import Record, counted, format_id
from srdesk.engine.quality import (
    Pilot,
    PilotRow,
    SeedState,
    Sensitivity,
    by_one_model,
    find_patterns,
    sensitivity_sentences,
)
from srdesk.ui.screens.pilot.disagreements import answer_text
from srdesk.ui.screens.quality.figures import agreement_figures, agreement_table, share_statistic
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Badge, Card, Notice
from srdesk.ui.widgets.results import Bar, Bars, Fold
from srdesk.ui.widgets.table import Column, Table

_SEED_TONES: dict[SeedState, Tone] = {
    "advanced": "good", "pending": "neutral", "excluded": "bad", "not found": "bad",
}  # fmt: skip
_Miss = tuple[PilotRow, Record]


def report(pilot: Pilot, missed: Sequence[Record]) -> Iterator[kit.Item]:
    found, eligible = sensitivity = pilot.sensitivity()
    lead = kit.row(
        agreement_table(pilot.people_agreement, "You", "AI"),
        (share_statistic("Sensitivity", sensitivity, "Of those you advanced, the AI kept {}."), 1),
    )
    if pilot.missed and pilot.protocol.asks_likelihood:
        reached = Sensitivity(found + sum(row.close_call for row in pilot.missed), eligible)
        about = "{} were kept, or would have been shown to you."
        lead.addWidget(share_statistic("With close calls", reached, about), 1)
    yield lead

    notes = sensitivity_sentences(pilot)
    if (first := pilot.first_result) and first.missed != len(pilot.missed):
        notes.append(f"At first, the AI missed {first.missed} of {first.people_advanced}.")
    if not pilot.protocol.asks_likelihood:
        notes.append("To see its close calls, amend the protocol with the newest prompts.")
    yield kit.label(" ".join(notes))
    if pilot.missed:
        yield _misses(pilot, missed)
    if pilot.seeds:
        yield _seeds(pilot)
    yield _decided(pilot)
    yield _agreement(pilot)


def _misses(pilot: Pilot, records: Sequence[Record]) -> Table[_Miss]:
    table = Table[_Miss](
        "Missed by the AI",
        [
            Column("Missed by the AI", lambda m: f"{format_id(m[1].id)} {m[1].citation.title}"),
            Column("Its explanation", lambda m: f"{ai.code}: {ai.why}" if (ai := m[0].ai) else ""),
            Column(
                "Close call?",
                lambda m: f"Yes, {m[0].likelihood} of 100" if m[0].close_call else "No",
                13,
                tone=lambda m: "good" if m[0].close_call else "bad",
            ),
            Column("Your answer", lambda m: answer_text(m[0]) or "–", 14),
        ],
    )
    table.set_rows(list(zip(pilot.missed, records, strict=True)))
    table.fit_rows(6)
    return table


def _seeds(pilot: Pilot) -> Fold:
    states = [(seed.seed.name, pilot.seed_state(seed)) for seed in pilot.seeds]
    advanced = sum(state == "advanced" for _, state in states)
    rows = (
        kit.row((kit.label(name), 1), Badge(state.capitalize(), _SEED_TONES[state]))
        for name, state in states
    )
    title = f"Seed studies: {advanced} of {len(states)} advanced"
    return Fold(title, Card("", *rows), unfolded=advanced < len(states))


def _decided(pilot: Pilot) -> Fold:
    bars, codes, protocol = Bars("What the AI decided"), pilot.codes, pilot.protocol
    bars.show_bars(
        [
            Bar("Include", codes["INC"], tone="good"),
            Bar("Unclear", codes["UNC"], tone="warning"),
            *(
                Bar(f"Exclude {protocol.code_name(each.code)}", codes[each.code], tone="bad")
                for each in protocol.codes
            ),
        ]
    )
    patterns = [Notice(pattern, "warning") for pattern in find_patterns(pilot)]
    title = f"What the AI decided: it advanced {len(pilot.advanced) / len(pilot.compared):.0%}"
    hints = f", with {counted(len(patterns), 'hint')} for the protocol" * bool(patterns)
    return Fold(title + hints, Card("", bars, *patterns))


def _agreement(pilot: Pilot) -> Fold:
    parts: list[kit.Item] = [
        kit.label("You and the AI", "strong"),
        kit.row(*agreement_figures(pilot.people_agreement, one_model=False)),
    ]
    if (between := pilot.reviewers_agreement).n:
        one_model = by_one_model(row.models for row in pilot.compared)
        parts += [
            kit.label("Reviewers A and B", "strong"),
            kit.row(agreement_table(between, "A", "B"), *agreement_figures(between, one_model)),
        ]
    return Fold("Agreement", *parts)
