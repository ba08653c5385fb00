"""What the sidebar says of each step."""

from typing import Literal, NamedTuple

from srdesk.engine.model import Ledger, counted, read_rounds
from srdesk.engine.quality import reading_time
from srdesk.engine.records import doubtful_pairs
from srdesk.engine.screening import (
    ADVANCED,
    calibrations,
    can_calibrate,
    latest_begun,
    reviewers_of,
)
from srdesk.ui.snapshot import Snapshot


class State(NamedTuple):
    mark: Literal["none", "to do", "done", "locked", "absent"]
    note: str = ""
    advice: str = ""  # what to do here next; or why it is locked
    unlocked_by: str = ""  # the step that a locked one waits for


_NO_RECORDS = State(
    "locked", "Needs records", "There are no records yet. Import your search results.", "import"
)


def waiting_for_basics(snapshot: Snapshot) -> State | None:
    if not snapshot.records:
        return _NO_RECORDS
    if snapshot.protocol is None:
        why = "Nothing is screened before a person confirms the protocol."
        return State("locked", "Needs the protocol", why, "protocol")
    return None


def overview(snapshot: Snapshot) -> State:
    return State("none")


def importing(snapshot: Snapshot) -> State:
    records = snapshot.records
    if not records:
        return State("to do", "No records yet", "Import the files that the databases exported.")
    rounds = read_rounds(snapshot.ledger)
    if rounds.is_update and rounds.current.number not in map(
        rounds.of_import, rounds.ledger.imports
    ):
        return State("to do", "No new search yet", "Import the searches of this update.")
    if pairs := len(doubtful_pairs(snapshot.ledger)):
        advice = f"Settle the {counted(pairs, 'pair')} of records that may be duplicates."
        return State("to do", f"{counted(pairs, 'pair')} to settle", advice)
    return State("done", counted(records, "record"))


def protocol(snapshot: Snapshot) -> State:
    if snapshot.protocol is None:
        return State("to do", "Not confirmed", "Write or import the protocol, and confirm it.")
    return State("done", f"Revision {snapshot.protocol.revision}")


def pilot(snapshot: Snapshot) -> State:
    if waiting := waiting_for_basics(snapshot):
        return waiting
    drawn = snapshot.pilot
    assert drawn
    if can_calibrate(drawn.protocol):
        return _calibration(snapshot.ledger, bool(drawn.protocol.team))
    if not drawn.protocol.models_screen:
        return State("none", "Not needed")
    if drawn.gate_open:
        return State("done", "Passed" if drawn.passed else "Skipped")
    if not drawn.rows:
        advice = "Label a pilot, so that the AI reviewers can be tested against your judgement."
        return State("to do", "Not started", advice)
    if drawn.unlabelled:
        labelled = len(drawn.rows) - len(drawn.unlabelled)
        advice = f"Label the {counted(len(drawn.unlabelled), 'pilot record')} left."
        return State("to do", f"{labelled} of {len(drawn.rows)} labelled", advice)
    return State("to do", "Run the AI" if drawn.undecided else "Not passed", drawn.obstacles[0])


def _calibration(ledger: Ledger, team: bool) -> State:
    if rounds := calibrations(ledger):
        left = ", ".join(f"{name} ({len(own):,})" for name, own in rounds[-1].left.items())
        advice = f"Finish the calibration. Still to label: {left}."
        if left:
            return State("to do", "Calibrating", advice)
        return State("done", "Calibrated") if rounds[-1].pairs else State("none", "Ended early")
    if team and not ledger.votes_by_source:
        advice = "Calibrate first: everybody labels the same few records. Or go on to Screening."
        return State("to do", "Calibration", advice)
    return State("none", "Optional")


def screening(snapshot: Snapshot) -> State:
    if waiting := waiting_for_basics(snapshot):
        return waiting
    if packet := snapshot.ledger.packet:
        if left := snapshot.status(packet.stage).pending:
            todo = f"{counted(left, packet.stage.unit)} to {packet.stage.verb}"
            return State("to do", f"{left:,} to {packet.stage.verb}", f"This packet has {todo}.")
        return State("done", "Send the reply")
    status = snapshot.screening
    if left := len(status.waiting["votes"]):
        advice = f"Screen the {counted(left, 'record')} left."
        if status.protocol and len(reviewers_of(status.protocol)) > 1:
            votes = counted(status.votes_missing, "vote")
            return State("to do", f"{votes} to go", f"Go on screening: {votes} to go.")
        return State("to do", f"{left:,} to screen", advice)
    return State("done", f"{status.count(*ADVANCED):,} advanced")


def full_text(snapshot: Snapshot) -> State:
    if waiting := waiting_for_basics(snapshot):
        return waiting
    reports, screened = snapshot.full_text, snapshot.screening.complete
    if not (reports.begun and screened):
        return State("none", "Optional" if screened else "After screening")
    if reports.checked:
        return State("done", f"{reports.count('include'):,} included")
    note = f"{reports.pending:,} pending" if reports.pending else "Needs its protocol"
    left = "; ".join(reports.missing or reports.unchecked)
    return State(
        "to do", "Not checked" if reports.complete else note, f"Go on with the full texts: {left}."
    )


def records(snapshot: Snapshot) -> State:
    total = snapshot.records
    return State("none", counted(total, "record")) if total else _NO_RECORDS


def quality(snapshot: Snapshot) -> State:
    if waiting := waiting_for_basics(snapshot):
        return waiting
    status, stages = snapshot.screening, snapshot.full_text.up_to
    if unsettled := sum(len(each.waiting["adjudication"]) for each in stages):
        advice = f"Settle the {counted(unsettled, 'conflict')} between the reviewers."
        return State("to do", f"{unsettled:,} to settle", advice)
    items, close = sum(len(each.checks) for each in stages), len(status.close_calls)
    if close and close == items:
        advice = (
            f"Read the AI's {counted(close, 'close call')} ({reading_time(close)}). "
            "A study that it missed is most likely among them."
        )
        return State("to do", counted(close, "close call"), advice)
    if items:
        advice = f"Look at the {counted(items, 'item')} on the To check list."
        return State("to do", f"{items:,} to check", advice)
    if held := len(status.waiting["recheck"]):
        advice = f"Recheck {counted(held, 'exclusion')}, so that the counts become final."
        return State("to do", f"{held:,} to recheck", advice)
    if not status.complete:
        return State("none", "After screening")
    if status.alarmed:
        advice = "The recheck advanced so many exclusions that the others cannot be trusted."
        return State("to do", "Exclusions in doubt", advice)
    if not status.verified:
        advice = "Verify the AI's screening: read what it advanced and a sample of its exclusions."
        return State("to do", "Not verified", advice)
    return State("done", "Checked")


def export(snapshot: Snapshot) -> State:
    if waiting := waiting_for_basics(snapshot):
        return waiting
    latest = latest_begun(snapshot.full_text)
    if all(each.checked for each in latest.up_to):
        advice = "Export the result to EndNote, with the log and the figure."
        or_on = " Or first assess the full texts." * (latest is snapshot.screening)
        return State("to do", "Ready", advice + or_on)
    return State("none", "Checks open" if latest.complete else "Provisional")
