"""An open review: the sidebar, and the screen of the chosen step or tool."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QRect, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget, QTabBar, QWidget

from srdesk.ui.runs.active_run import Runner
from srdesk.ui.screens.base import Screen
from srdesk.ui.session import Session
from srdesk.ui.sidebar import Sidebar
from srdesk.ui.steps import STEPS, TOOLS, Tool, advice_wanted
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState
from srdesk.ui.widgets.icons import with_icon

_PLACES = {step.key: place for place, step in enumerate(STEPS)}
_TOOLS = {tool.key: tool for tool in TOOLS}


class Workspace(QWidget):
    page_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tool: Tool | None = None  # open in place of the step's own screen
        self._screens: dict[str, Screen] = {}
        self._offers: list[tuple[Tool, QAction | QPushButton]] = []
        self._backs: dict[str, QPushButton] = {}
        self._put_away: list[QWidget] = []
        self._tight: Screen | None = None
        self._filled = False  # a desk has the whole window
        self._readers: set[QWidget] = set()  # the PDFs in view
        self._advice_wanted = advice_wanted(session)
        self.sidebar = Sidebar(session)
        self.steps = self.sidebar.steps
        self._unlock = kit.button("", self._go_to_unlock, "primary")
        self._locked = EmptyState("", "", self._unlock)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._locked)
        kit.row(self.sidebar, (self._pages, 1), gap=0, on=self)

        session.changed.connect(self._refresh)
        session.room_wanted.connect(self._make_room)
        session.reading.connect(self._note_reader)
        session.settings_saved.connect(self._follow_settings)
        session.step_wanted.connect(self.go)
        session.records_wanted.connect(self._show_records)
        self.steps.currentRowChanged.connect(self._leave_tool)
        self.steps.clicked.connect(lambda: self.go(self.step))
        self.steps.activated.connect(lambda: self.go(self.step))
        self.sidebar.refresh()
        if session.snapshot.spending.unconfirmed_usd:
            Runner.of(session).collect_batches()

    @property
    def step(self) -> str:
        return STEPS[self.steps.currentRow()].key

    @property
    def page(self) -> QWidget:
        return self._pages.currentWidget() or self._locked

    def spare_room(self) -> QRect:
        """At the top, where a message covers no title, tab or button."""
        page = self.page if isinstance(self.page, Screen) else None
        line, start = self.fontMetrics().height(), self.sidebar.width() * (not self._filled)
        left, right, foot = start + 12, self.width() - 12, line * 3
        if self._filled:
            right, foot = self.width() // 2, line * 2  # a desk has its tools on the right
        elif page:
            bar = page.findChild(QTabBar) if page.heading.isHidden() else None
            margins = page.margins()
            left = start + margins.left() + (bar or page.title).sizeHint().width() + 10
            right = self.width() - margins.right() - page.tools.sizeHint().width() - 10
            height = max((bar or page.title).sizeHint().height(), page.tools.sizeHint().height())
            foot = margins.top() + (min(height, bar.height()) if bar else height + 4)
        return QRect(left, 2, max(right - left, line * 14), foot - 2)

    def spare_height(self) -> int:
        """Above the screen's first row."""
        return self.page.margins().top() if isinstance(self.page, Screen) else 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A button that comes or goes beside a title changes the spare room."""
        if event.type() == QEvent.Type.Resize:
            self.page_changed.emit()
        return False

    def go(self, key: str) -> None:
        """To a step or a tool."""
        tool = _TOOLS.get(key)
        if tool:
            key = self.step if self.step in tool.offered_in else next(iter(tool.offered_in))
        self.steps.setCurrentRow(_PLACES.get(key, 0))
        self.tool = tool
        self._show_step()
        self.page.setFocus()

    def walk(self, by: int) -> None:
        """To the next or the previous step that this review has."""
        here, count = self.steps.currentRow(), len(STEPS)
        places = ((here + by * far) % count for far in range(1, count + 1))
        self.go(STEPS[next(each for each in places if not self.steps.isRowHidden(each))].key)

    def _make_room(self, wanted: bool) -> None:
        self._filled = wanted
        self._share_room()

    def _note_reader(self, reader: QWidget, in_view: bool) -> None:
        (self._readers.add if in_view else self._readers.discard)(reader)
        # Not at once: Qt is in the middle of showing or hiding what would be rearranged.
        QTimer.singleShot(0, self, self._share_room)

    def _share_room(self) -> None:
        """A PDF takes the place of the heading and of the sidebar's words. F takes the rest."""
        page = self.page if isinstance(self.page, Screen) else None
        tight = page if self._readers else None
        # With no tabs to stand beside, its buttons need the heading.
        headless = self._filled or (tight and tight.findChild(QTabBar))
        away: list[QWidget] = [page.heading] if page and headless else []
        if page and self._filled:
            bars = page.findChildren(QTabBar)
            away += [self.sidebar, *(b for b in bars if b.isVisible() or b in self._put_away)]
        for screen in filter(None, (self._tight, tight)):
            screen.set_tight(screen is tight, tools_by_tabs=not self._filled)
        for each in (*self._put_away, *away):
            each.setVisible(each not in away)
        self._tight, self._put_away = tight, away
        self.sidebar.set_narrow(tight is not None)
        self.page_changed.emit()

    def _follow_settings(self) -> None:
        self._advice_wanted = advice_wanted(self.session)
        self._show_step()

    def _leave_tool(self) -> None:
        self.tool = None
        self._show_step()

    def _go_to_unlock(self) -> None:
        self.go(self.steps.states[self.steps.currentRow()].unlocked_by)

    def _refresh(self) -> None:
        self.sidebar.refresh()
        self._show_step()

    def _show_step(self) -> None:
        place, snapshot = self.steps.currentRow(), self.session.snapshot
        step, state = STEPS[place], self.steps.states[place]
        if state.mark == "absent":
            self.go(state.unlocked_by)
            return
        if state.mark == "locked":
            self._locked.say(f"{step.title} is not open yet", state.advice)
            self._unlock.setText(f"Go to {STEPS[_PLACES.get(state.unlocked_by, 0)].title}")
            self._pages.setCurrentWidget(self._locked)
        else:
            tool = self.tool
            shown = tool if tool and tool.applies(snapshot, self._advice_wanted) else step
            if shown.key not in self._screens:
                screen = self._screens[shown.key] = shown.screen(self.session)
                self._pages.addWidget(screen)
                screen.purpose.installEventFilter(self)
                (self._offer_tools if shown is step else self._lead_back)(shown.key, screen)
            if back := self._backs.get(shown.key):
                back.setText(f"Back to {step.title}")
            self._pages.setCurrentWidget(self._screens[shown.key])
        for tool, offer in self._offers:
            offer.setVisible(tool.applies(snapshot, self._advice_wanted))
        self.page_changed.emit()

    def _offer_tools(self, step: str, screen: Screen) -> None:
        menu = None
        for tool in (each for each in TOOLS if step in each.offered_in):
            words, opened = tool.offered_in[step], partial(self._open_tool, tool, screen)
            if tool.icon:
                button = with_icon(kit.button(words, opened), tool.icon)
                screen.tools.addWidget(button)
                self._offers.append((tool, button))
                continue
            if menu is None:
                button = with_icon(kit.button("Ask AI "), "sparkles")
                button.setMenu(menu := QMenu(button))
                screen.tools.addWidget(button)
                self._offers.append((tool, button))
            self._offers.append((tool, menu.addAction(words, opened)))

    def _lead_back(self, tool: str, screen: Screen) -> None:
        self._backs[tool] = with_icon(kit.button("", lambda: self.go(self.step)), "arrow-left")
        screen.tools.addWidget(self._backs[tool])

    def _open_tool(self, tool: Tool, opener: Screen) -> None:
        self._show_records("", opener.selected_records(), tool.key)

    def _show_records(self, title: str, records: Sequence[int], step: str) -> None:
        self.go(step)
        if screen := self._screens.get(step):
            screen.show_only(title, records)
