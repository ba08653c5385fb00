"""The dialog in which a person confirms a protocol, or amends it and chooses what is redone."""

import html
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QRadioButton, QTextBrowser, QWidget

from srdesk.engine.ai import Consequence, dollars, rehearse_amendment
from srdesk.engine.model import FT, Protocol, counted
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import Difference, Form, Rescreen, confirm_form, default_rescreen
from srdesk.engine.store import Review
from srdesk.ui.session import Session
from srdesk.ui.tasks import Task
from srdesk.ui.theme import colours
from srdesk.ui.widgets import dialogs, kit

_MEANINGS = {
    "first": "Reviewers get this text word for word. A later change to the rules needs a reason.",
    "settings": "This changes no rule, so every vote is kept.",
    "rules": "This starts a new revision. Earlier votes stay readable, and the pilot is run again.",
    "reviewers": "This starts a new revision. People's votes stay, and the pilot is run again.",
}


def difference_html(differences: Sequence[Difference]) -> str:
    looks = {"added": ("+", colours().good_fill), "removed": ("−", colours().bad_fill)}
    return "".join(
        f'<p style="margin: 2px 0; background-color: {looks[kind][1]}">'
        f"{looks[kind][0]} {html.escape(line)}</p>"
        for kind, line in differences
    )


class ConfirmDialog(dialogs.Dialog):
    def __init__(
        self,
        session: Session,
        parent: QWidget,
        form: Form,
        upcoming: Protocol,
        differences: Sequence[Difference],
        refresh: bool,
        confirmed: Callable[[Protocol], object],
    ) -> None:
        self._session, self._form, self._refresh = session, form, refresh
        self._confirmed = confirmed
        self._amends = upcoming.change in ("rules", "reviewers")
        self._name = kit.line_edit("Your name", text=session.actor)
        self._reason = kit.line_edit("Reason", "For the amendment log and the methods text")
        self._everything = QRadioButton("Screen everything again")
        self._some = QRadioButton("Screen again only what this change can flip:")
        self._flips: dict[str, QCheckBox] = {}
        self._prices = {
            choice: kit.label(kind="muted") for choice in (self._everything, self._some)
        }
        self._rehearsals: dict[QLabel, Task] = {}
        meaning = _MEANINGS[upcoming.change]
        if upcoming.stage is FT:
            meaning = meaning.replace(", and the pilot is run again", "")
        items: list[kit.Item] = [kit.label(meaning)]
        if differences:
            diff = QTextBrowser()
            diff.setAccessibleName("What changes")
            diff.setHtml(difference_html(differences))
            items.append((diff, 1))
        if self._amends:
            items += [*self._choices(upcoming), kit.field("Reason", self._reason)]
        title = "Amend the protocol" if self._amends else "Confirm the protocol"
        super().__init__(parent, title, "Confirm", *items, kit.field("Your name", self._name))
        self.setMinimumWidth(720 if differences else 500)
        for box in (self._name, self._reason):
            box.textChanged.connect(self._check)
        self._check()
        if self._amends:
            self._reason.setFocus()
            self._price(self._everything)
            self._price(self._some)

    def _choices(self, upcoming: Protocol) -> list[kit.Item]:
        current = self._session.snapshot.ledger.confirmed_protocol(upcoming.stage)
        names = {"": "Advanced records"}
        names |= {
            code.code: f"Excluded as {current.code_name(code.code)}"[:36] for code in current.codes
        }
        grid = QGridLayout()
        grid.setContentsMargins(24, 0, 0, 0)
        for place, (code, name) in enumerate(names.items()):
            box = self._flips[code] = kit.check_box(name)
            box.toggled.connect(lambda _: self._price(self._some))
            self._some.toggled.connect(box.setEnabled)
            box.setEnabled(False)
            grid.addWidget(box, *divmod(place, 3))
        everything = default_rescreen(upcoming.change).everything
        (self._everything if everything else self._some).setChecked(True)
        for price in self._prices.values():
            price.setContentsMargins(24, 0, 0, 0)
        whole, part = self._prices.values()
        return [kit.column(self._everything, whole, 4, self._some, grid, part, gap=3)]

    def _rescreen(self, choice: QRadioButton) -> Rescreen:
        if choice is self._everything:
            return Rescreen(everything=True)
        ticked = frozenset(code for code, box in self._flips.items() if box.isChecked())
        return Rescreen(advanced="" in ticked, codes=ticked - {""})

    def _price(self, choice: QRadioButton) -> None:
        form, refresh, rescreen = self._form, self._refresh, self._rescreen(choice)
        label = self._prices[choice]
        if label in self._rehearsals:
            self._rehearsals[label].progress.stop_requested.set()

        def rehearse(review: Review, progress: Progress) -> Consequence:
            return rehearse_amendment(review, form, rescreen, progress, refresh=refresh)

        def show(result: Consequence) -> None:
            if rescreen == self._rescreen(choice):
                price = (
                    f" The AI's work left is then about {dollars(result.usd)}."
                    if result.usd
                    else ""
                )
                again = counted(result.again, "decided record")
                label.setText(f"{again} to redo; {result.carried:,} carry over.{price}")

        label.setText("Working out the price…")
        self._rehearsals[label] = self._session.work(self, rehearse, show)

    def _check(self) -> None:
        reasoned = self._reason.text().strip() or not self._amends
        self.action_button.setEnabled(bool(reasoned and self._name.text().strip()))

    def accept(self) -> None:
        chosen = self._some if self._some.isChecked() else self._everything
        for task in self._rehearsals.values():
            task.progress.stop_requested.set()
        confirming = partial(
            confirm_form,
            form=self._form,
            name=self._name.text(),
            reason=self._reason.text(),
            rescreen=self._rescreen(chosen),
            refresh=self._refresh,
        )
        self._session.write(self._session, confirming, self._confirmed)
        super().accept()
