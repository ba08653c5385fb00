"""The screening's result against the included studies of a finished review."""

from collections.abc import Callable, Mapping, Sequence
from math import floor

from PySide6.QtWidgets import QWidget

from srdesk.engine.ai import list_known, listed_known, read_known
from srdesk.engine.model import Ledger, counted, format_id, percent
from srdesk.engine.quality import Sensitivity
from srdesk.engine.ranking import known_results, read_known_results
from srdesk.engine.screening import Compared, Evaluation, evaluate
from srdesk.engine.store import Review, read_records
from srdesk.ui.screens.quality.figures import share_statistic, statistic
from srdesk.ui.session import Session
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card, Notice
from srdesk.ui.widgets.curve import Curve
from srdesk.ui.widgets.table import Column, Table

_ABOUT = (
    "If you know which studies this search should lead to, see how many the screening kept. List "
    "all of them, since every other record counts as not included. The protocol's seed studies "
    "count too. No decision is changed."
)
# Each record's known result, and the listed studies that are not among the records.
_Truth = Callable[[Review, Ledger], tuple[Mapping[int, bool], Sequence[str]]]
_Miss = tuple[Compared, str]


def open_evaluation(session: Session, parent: QWidget) -> None:
    text = kit.text_edit("Included studies", "A DOI, PMID, title or record ID per line", lines=10)
    text.setPlainText("\n".join(listed_known(session.snapshot.ledger)))
    refusal = Notice()

    def compare(truth: _Truth) -> None:
        def read(review: Review) -> tuple[Evaluation, list[_Miss], Sequence[str]]:
            ledger = review.ledger()
            known, not_found = truth(review, ledger)
            found = evaluate(review, ledger, known)
            records = read_records(review, ledger, (row.record for row in found.missed))
            titles = (each.citation.title for each in records)
            return found, list(zip(found.missed, titles, strict=True)), not_found

        def show(result: tuple[Evaluation, list[_Miss], Sequence[str]]) -> None:
            dialog.accept()
            _show(parent, *result)

        session.read(dialog, read, show, session.refusing_in(refusal))

    def from_list(review: Review, ledger: Ledger) -> tuple[Mapping[int, bool], Sequence[str]]:
        known = read_known(review, ledger)
        return known_results(ledger, known.records), known.not_found

    def keep_list() -> None:
        lines = text.toPlainText().splitlines()
        session.write(
            dialog,
            lambda review: list_known(review, lines),
            lambda _: compare(from_list),
            session.refusing_in(refusal),
        )

    def choose_file() -> None:
        if path := dialogs.choose_file(dialog, "Known results", "Tables (*.csv)"):
            compare(lambda _, ledger: (read_known_results(path, ledger), ()))

    by_file = kit.button("Or use a file with the columns id and included…", choose_file, "link")
    dialog = dialogs.Dialog(
        parent, "Compare with a finished review", "Compare",
        kit.label(_ABOUT), text, kit.row(by_file, kit.STRETCH), refusal,
    )  # fmt: skip
    dialog.submit_with(keep_list)
    dialog.open()


def _with_limit(name: str, share: Sensitivity, said: str) -> kit.Item:
    limit = floor((share.lower_limit or 0) * 100)
    return share_statistic(name, share, f"{said} At least {limit}%, with 95% confidence."), 1


def _show(
    parent: QWidget,
    found: Evaluation,
    misses: Sequence[_Miss],
    not_found: Sequence[str],
) -> None:
    specificity, records = found.specificity, len(found.rows)
    figures = kit.row(
        _with_limit("Sensitivity", found.sensitivity, "{} included studies advanced."),
        _with_limit("With close calls", found.with_close_calls, "{} advanced or wait for you."),
        (statistic("Specificity", "–" if specificity is None else percent(specificity)), 1),
        (
            statistic(
                "Reading saved",
                percent(found.reading_saved),
                "The records that nobody has to read.",
            ),
            1,
        ),
    )
    curve = Curve("records, likeliest first", "Studies found")
    curve.show_finds(found.ranks, records, records, len(found.ranks))
    unscreened = found.count("unscreened")
    notes = {
        f"Provisional: {counted(unscreened, 'record')} still to screen.": unscreened,
        f"A person brought back {found.rescued:,} of those that advanced, so the reviewers alone "
        "found fewer.": found.rescued,
        f"The search lacks {len(not_found):,} of your studies, so they are not counted: "
        f"{'; '.join(each[:60] for each in not_found[:3])}.": not_found,
    }
    below = kit.row((Card("" if misses else "No included study was excluded", (curve, 1)), 1))
    if misses:
        below.addWidget(_misses(misses), 2)
    dialog = dialogs.Dialog(
        parent, "Compared with the finished review", "Close",
        Notice(" ".join(note for note, holds in notes.items() if holds), "warning"), figures,
        (below, 1), cancel="",
    )  # fmt: skip
    dialog.resize(1120, 600)
    dialog.open()


def _misses(misses: Sequence[_Miss]) -> QWidget:
    def reason(miss: _Miss) -> str:
        vote = miss[0].reason
        return f"{vote.code}: {vote.why}" if vote else "Not read, because screening stopped early"

    table = Table[_Miss](
        "Missed studies",
        [
            Column("Missed study", lambda miss: f"{format_id(miss[0].record)} {miss[1]}"),
            Column("Why it was excluded", reason),
            Column("Close call?", lambda miss: "Yes" if miss[0].place == "close call" else "No", 9),
        ],
    )
    table.set_rows(misses)
    return table
