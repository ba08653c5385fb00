"""The protocol as one scrolling form: question, criteria and reasons first, the rest folded."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from srdesk.engine.model import TA
from srdesk.engine.protocols import Form, with_code_for
from srdesk.ui.screens.protocol import reviewers_page, rule_pages
from srdesk.ui.screens.protocol.binding import Binding
from srdesk.ui.screens.protocol.cases_page import CasesPage
from srdesk.ui.screens.protocol.check_pages import NearMissPage, SeedsPage
from srdesk.ui.screens.protocol.codes_page import CodesPage
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.results import Fold


class FormView(QScrollArea):
    def __init__(
        self,
        session: Session,
        form: Form,
        edited: Callable[[Form], object],
        replace: Callable[[Form], object],
    ) -> None:
        """After `replace`, its owner makes a new view."""
        super().__init__()
        self._edited, self._form = edited, Binding(form, self._changed)
        self._cases: CasesPage | None = None
        self._codes = CodesPage(self._form)
        bound = self._form
        if form.free_text is None:
            rules = {
                "question": rule_pages.question(bound),
                "criteria": rule_pages.criteria(bound, self._match_code),
            }
        else:
            rules = {"criteria": rule_pages.free_text(bound)}
        core = {"core_criteria": rule_pages.core_criteria(bound)}
        first = {**rules, **(core if form.models_screen else {}), "codes": self._codes}
        folded = {
            **(
                {}
                if form.models_screen
                else {"core_criteria": Fold("Core criteria", *core.values())}
            ),
            **self._folds(session, form),
        }
        self._parts: dict[str, QWidget] = {**first, **folded}
        layout = kit.column(
            *rule_pages.from_the_model(form),
            rule_pages.title(bound, replace),
            *first.values(),
            kit.label("Optional", "heading"),
            kit.column(*folded.values(), gap=4),
            kit.STRETCH,
            gap=14,
        )
        layout.setContentsMargins(0, 0, 6, 0)
        content = kit.holder(layout)
        content.setProperty("kind", "scrolled")
        self.setAccessibleName("The protocol's form")
        self.setWidgetResizable(True)
        self.setWidget(content)

    def _folds(self, session: Session, form: Form) -> dict[str, Fold]:
        bound, folds = self._form, {}
        if form.free_text is None:
            folds["definitions"] = Fold(
                "Definitions and unclear cases", *rule_pages.definitions(bound)
            )
        folds["limits"] = Fold("Languages and other limits", *rule_pages.limits(bound))
        if form.stage is TA:
            folds["seeds"] = Fold("Seed studies", SeedsPage(session, bound))
            # What is written stays in reach, whoever screens now.
            if form.models_screen or form.groups:
                folds["groups"] = Fold("Recheck words", NearMissPage(session, bound))
            if form.models_screen or form.cases:
                self._cases = CasesPage(session, bound)
                folds["cases"] = Fold("Boundary cases", self._cases)
            folds["policies"] = Fold("Conflicts and recheck", *reviewers_page.policies(bound))
        if form.models_screen:
            folds["personas"] = Fold("Roles of the AI reviewers", *reviewers_page.personas(bound))
        return folds

    def _changed(self, form: Form) -> None:
        if self._cases:
            self._cases.update_codes()
        self._edited(form)

    def _match_code(self, element: str) -> None:
        self._form.set(codes=with_code_for(self._form.value, element).codes)
        self._codes.show_codes()

    def take_place_of(self, earlier: "FormView") -> None:
        for name, part in self._parts.items():
            if isinstance(part, Fold) and isinstance(old := earlier._parts.get(name), Fold):
                part.unfold(old.heading.isChecked())
        scrolled = earlier.verticalScrollBar().value()
        QTimer.singleShot(0, self, lambda: self.verticalScrollBar().setValue(scrolled))

    def show_field(self, name: str) -> None:
        part = self._parts.get(name) or self._parts["criteria"]
        if isinstance(part, Fold):
            part.unfold()
        controls = [
            each
            for each in part.findChildren(QWidget)
            if each.focusPolicy() & Qt.FocusPolicy.TabFocus
            and each.isVisible()
            and each.isEnabled()
        ]
        empty = [c for c in controls if c.property("plainText") == "" or c.property("text") == ""]
        if controls:
            (empty or controls[isinstance(part, Fold) :] or controls)[0].setFocus()

        def scroll() -> None:
            if content := self.widget():
                self.verticalScrollBar().setValue(part.mapTo(content, QPoint()).y() - 90)

        QTimer.singleShot(0, self, scroll)  # once what was unfolded has its size
