"""Packets for a colleague, and votes from Rayyan, Covidence or ASReview."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    PacketMerged,
    PacketSent,
    ShareTakenBack,
    Stage,
    VotesImported,
    counted,
)
from srdesk.engine.progress import Progress
from srdesk.engine.screening.teams import (
    COVIDENCE_LISTS,
    CovidenceList,
    Imported,
    ListNeeded,
    OtherVotes,
    Plan,
    Unmatched,
    default_plan,
    import_votes,
    is_returned_file,
    merge_packet,
    read_other_votes,
)
from srdesk.engine.store import Review
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.screening.sending import Sending
from srdesk.ui.screens.screening.vote_mapping import ask_plan
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import DropZone, Notice, TaskBar
from srdesk.ui.widgets.results import Fold
from srdesk.ui.widgets.table import Column, Table


class PacketsPage(Panel):
    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(session)
        self._log = kit.label(kind="muted")
        self._history = Fold("Packets sent and replies received", self._log)
        self._bar, self._result = TaskBar(), Notice()
        self._unmatched: Table[Unmatched] = Table(
            "Rows without a record",
            (
                Column("Row", lambda each: each.position, 5, right=True),
                Column("Title of the row whose votes were not imported", lambda each: each.title),
                Column("Why", lambda each: each.why, 24),
            ),
        )
        self._unmatched.hide()
        self.zone = DropZone(
            "Drop replies here",
            "Or whole packets, or an export with votes from Rayyan, Covidence or ASReview.",
            kit.button("Choose files…", self._choose),
        )
        self.zone.dropped.connect(self._take)
        kit.column(
            Sending(session, stage), self.zone, self._bar, self._result, self._unmatched,
            self._history, kit.STRETCH, on=self,
        )  # fmt: skip

    def refresh(self, snapshot: Snapshot) -> None:
        self._log.setText("\n".join(_log_lines(snapshot)))
        self._history.setVisible(bool(self._log.text()))

    def _choose(self) -> None:
        if paths := dialogs.choose_files(self, "Choose replies, or an export with votes"):
            self._take(paths)

    def _take(self, paths: Sequence[Path]) -> None:
        if len(paths) == 1:
            self._read(paths[0])
            return

        def merge_each(review: Review, progress: Progress) -> tuple[list[str], bool]:
            """One that is refused keeps no other out."""
            said, refused = [], False
            for path in progress.over("Reading the replies", paths, len(paths), every=1):
                try:
                    if not is_returned_file(path):
                        raise UserError(f"{path.name} is not a reply. Drop an export by itself.")
                    said.append(merge_packet(review, path).message)
                except UserError as error:
                    said.append(str(error))
                    refused = True
            return said, refused

        def done(result: tuple[list[str], bool]) -> None:
            self._result.say("\n".join(result[0]), "warning" if result[1] else "good")

        self._bar.follow(self.session.work(self, merge_each, done))

    def _read(self, path: Path, covidence_list: CovidenceList | None = None) -> None:
        def read(review: Review, progress: Progress) -> str | tuple[OtherVotes, Plan]:
            if is_returned_file(path):
                return merge_packet(review, path).message
            votes = read_other_votes(path, covidence_list, progress)
            return votes, default_plan(review.ledger(), votes)

        def done(found: str | tuple[OtherVotes, Plan]) -> None:
            if isinstance(found, str):
                self._result.say(found, "good")
            else:
                ask_plan(
                    self, self.session.snapshot.ledger, *found, partial(self._import, found[0])
                )

        def failed(error: Exception) -> None:
            if isinstance(error, ListNeeded):
                self._ask_list(path, str(error))
            else:
                self.session.refusing_in(self._result)(error)

        self._result.say("")
        self._unmatched.hide()
        self._bar.follow(self.session.work(self, read, done, failed))

    def _ask_list(self, path: Path, why: str) -> None:
        lists = kit.combo("Covidence list", [("Choose the list…", "")])
        for key, text in COVIDENCE_LISTS.items():
            lists.addItem(text, key)
        dialog = dialogs.Dialog(self, "Is this a Covidence list?", "Go on", kit.label(why), lists)
        dialog.action_button.setEnabled(False)
        lists.activated.connect(lambda place: dialog.action_button.setEnabled(place > 0))
        dialog.accepted.connect(lambda: self._read(path, lists.currentData()))
        dialog.open()

    def _import(self, votes: OtherVotes, plan: Plan) -> None:
        task = self.session.work(
            self,
            lambda review, _: import_votes(review, votes, plan),
            self._show_imported,
            self.session.refusing_in(self._result),
        )
        self._bar.follow(task)

    def _show_imported(self, done: Imported) -> None:
        said = [f"Imported {counted(done.imported, 'vote')} from {done.tool}."]
        said += [f"{done.unchanged:,} were already here."] * bool(done.unchanged)
        said += [f"Left out: {counted(n, 'vote')} of {name}." for name, n in done.left_out.items()]
        if done.unmatched:
            said.append(f"{counted(len(done.unmatched), 'row')} matched no single record.")
        self._result.say(" ".join(said), "warning" if done.unmatched or done.left_out else "good")
        self._unmatched.set_rows(done.unmatched)
        self._unmatched.fit_rows(8)
        self._unmatched.setVisible(bool(done.unmatched))


def _log_lines(snapshot: Snapshot) -> list[str]:
    log = snapshot.ledger.log
    lines = [
        (each.entry, f"Packet for {each.fact.person}, {counted(each.fact.records, 'record')}")
        for each in log.logged(PacketSent)
    ]
    sent_to = {each.entry.id: each.fact.person for each in log.logged(PacketSent)}
    for back in log.logged(ShareTakenBack):
        lines.append((back.entry, f"Taken back from {sent_to[back.fact.sent]}"))
    for merged in log.logged(PacketMerged):
        lines.append(
            (merged.entry, f"{counted(merged.fact.votes, 'vote')} from {merged.fact.file}")
        )
    for read in log.logged(VotesImported):
        lines.append((read.entry, f"{counted(read.fact.votes, 'vote')} from {read.fact.file}"))
    return [f"{entry.at[:10]}   {text}" for entry, text in sorted(lines, reverse=True)]
