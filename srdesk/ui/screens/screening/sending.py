"""Sending packets and taking a share back; and in a packet, saving the reply."""

from functools import partial

from srdesk.engine.model import PacketOrigin, PacketSent, Stage, counted, same_person
from srdesk.engine.screening import (
    Portion,
    Share,
    Status,
    portions,
    reviewers_of,
    shares_out,
    take_back,
)
from srdesk.engine.screening.teams import REPLY_SUFFIX, PacketReply, write_packet, write_reply
from srdesk.engine.store import SUFFIX
from srdesk.ui.new_review import file_name
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card, Notice, TaskBar

_PORTIONS: dict[Portion, str] = {
    "calibration": "The calibration",
    "even share": "An equal share of the work",
    "all": "All that they have not voted on",
}


def _in_a_file_name(name: str) -> str:
    return " ".join("".join(each if each.isalnum() else " " for each in name).split())


def _packet_name(session: Session, stage: Stage, person: str) -> str:
    """'Walking - packet for Ana', and after that 'Walking - packet 2 for Ana'."""
    sent = session.snapshot.ledger.log.facts(PacketSent)
    earlier = sum(each.stage == stage and same_person(each.person, person) for each in sent)
    kind = f"{stage.noun} " * stage.reads_reports + "packet" + f" {earlier + 1}" * bool(earlier)
    return f"{file_name(session.title)} - {kind} for {_in_a_file_name(person)}{SUFFIX}"


def left_to_colleagues(status: Status) -> str:
    """For somebody whose own votes are all cast. Empty if no colleague's vote is awaited."""
    protocol, waiting = status.ledger.protocol(status.stage), len(status.waiting["votes"])
    if not (waiting and protocol and len(reviewers_of(protocol)) > 1):
        return ""
    return (
        f"A colleague's vote is still needed on {counted(waiting, status.stage.unit)}. "
        "They can vote on this computer, or in a packet."
    )


class Sending(Panel):
    """Each reviewer, with what is out with them."""

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(session)
        self._stage = stage
        self._listed: object = None
        self._out: set[str] = set()  # who has a packet
        self._people, self._bar, self._result = kit.column(gap=6), TaskBar(), Notice()
        held = "their reports with the PDFs" if stage.reads_reports else "their records"
        how = kit.label(
            f"A packet holds the protocol and {held}, and nobody's votes. Your colleague opens it "
            "in their own srdesk, and sends you a small reply file.",
            "muted",
        )
        kit.column(Card("Packets", how, self._people, self._bar, self._result), on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        protocol = snapshot.ledger.protocol(self._stage)
        people = reviewers_of(protocol) if protocol else []
        self.session.read(
            self, lambda _: shares_out(snapshot.ledger, self._stage), partial(self._show, people)
        )

    def _show(self, people: list[str], shares: list[Share]) -> None:
        if (people, shares) == self._listed:
            return
        self._listed = (people, shares)
        before, self._out = self._out, {each.person for each in shares}
        if before - self._out:
            self._result.say("")  # it may ask to send a packet that has come back
        kit.clear(self._people)
        for name in people:
            share = next((each for each in shares if same_person(each.person, name)), None)
            state = "No packet is with a colleague."
            buttons = [kit.button("Packet…", partial(self._offer, name))]
            buttons[0].setAccessibleName(f"Packet for {name}")
            if share:
                size = counted(share.size, self._stage.unit)
                state = f"{share.left:,} of {size} with them since {share.sent_at[:10]}."
                buttons.insert(0, kit.button("Take back…", partial(self._ask_back, share), "link"))
                buttons[0].setAccessibleName(f"Take back from {name}")
            who = kit.column(kit.label(name, "strong"), kit.label(state, "muted"), gap=0)
            self._people.addLayout(kit.row((who, 1), *buttons))
        if not people:
            self._people.addWidget(kit.label("No person screens at this stage."))

    def _offer(self, name: str) -> None:
        self._result.say("")
        status = self.session.snapshot.status(self._stage)
        self.session.read(
            self, lambda _: portions(status, name), partial(self._ask, name), topic="portions"
        )

    def _ask(self, name: str, choices: dict[Portion, list[int]]) -> None:
        if not choices:
            self._result.say(f"{name} has nothing left to {self._stage.verb}.", "info")
        elif len(choices) == 1:
            self._send(name, None)
        else:
            sizes = {key: counted(len(own), self._stage.unit) for key, own in choices.items()}
            box = kit.combo("Send", ((f"{_PORTIONS[k]}: {n}", k) for k, n in sizes.items()))
            dialog = dialogs.Dialog(self, f"What goes to {name}?", "Save the packet…", box)
            dialog.accepted.connect(lambda: self._send(name, box.currentData()))
            dialog.open()

    def _send(self, name: str, portion: Portion | None) -> None:
        session, stage = self.session, self._stage
        suggested = _packet_name(session, stage, name)
        if path := dialogs.choose_new_file(self, "Save the packet", suggested):
            task = session.work(
                self,
                lambda review, progress: write_packet(review, name, path, progress, stage, portion),
                lambda records: self._result.say(
                    f"{path.name} holds {counted(records, stage.unit)}. Send it to {name}.", "good"
                ),
                session.refusing_in(self._result),
            )
            self._bar.follow(task)

    def _ask_back(self, share: Share) -> None:
        dialogs.confirm(
            self,
            f"Take back the share of {share.person}",
            f"The {counted(share.left, self._stage.unit)} left can then be screened by the others, "
            f"here or in new packets. Votes that {share.person} still sends will count too.",
            "Take it back",
            lambda: self.session.write(
                self, lambda review: take_back(review, self._stage, share.person)
            ),
        )


def save_reply(page: Panel, origin: PacketOrigin) -> None:
    page.setFocus()  # which saves a note that is being typed
    # The packet's name keeps the replies to a person's packets apart.
    name = f"Reply from {_in_a_file_name(origin.person)} to {page.session.path.stem}"
    if not (path := dialogs.choose_new_file(page, "Save the reply", name + REPLY_SUFFIX)):
        return

    def saved(reply: PacketReply) -> None:
        said = f"Send {path.name} to {origin.sender}. It holds your {counted(reply.votes, 'vote')}."
        if left := reply.unscreened:
            said += f" Keep this packet for the {counted(left, origin.stage.unit)} left."
        page.session.tell(said, "info")

    # As a write, so that it comes after a note that is still being saved.
    page.session.write(page, partial(write_reply, path=path), saved)
