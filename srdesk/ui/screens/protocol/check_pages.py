"""The pages that test the search and the rules: seed studies and recheck words."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLabel, QWidget

from srdesk.engine.errors import UserError
from srdesk.engine.model import Seed, format_id
from srdesk.engine.protocols import (
    Form,
    Matches,
    SeedRow,
    WordGroup,
    count_matches,
    group_name,
    is_findable,
    near_miss_patterns,
)
from srdesk.engine.quality import FoundSeed, find_seeds
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.protocol.binding import Binding, Rows
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.tasks import Task
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Badge, Notice


class SeedsPage(Panel):
    def __init__(self, session: Session, form: Binding[Form]) -> None:
        super().__init__(session)
        self._form = form
        self._badges: dict[Binding[SeedRow], Badge] = {}
        self._rows = Rows("seed study", form.value.seeds, SeedRow(), self._seed, self._edited)
        about = (
            "Three to five studies that you know to be eligible, each by DOI, PMID or title. "
            "The pilot cannot pass if the search missed one, or the rules exclude one."
        )
        kit.column(kit.label(about, "muted"), self._rows, on=self)

    def _seed(self, row: Binding[SeedRow], remove: QWidget) -> Sequence[kit.Item]:
        self._badges[row] = Badge()
        return [
            kit.row(
                (row.line("label", "Name", "Name, such as Smith 2020"), 1),
                self._badges[row],
                remove,
            ),
            row.line("title", "Title of the study", "Title"),
            kit.row((row.line("doi", "DOI", "DOI"), 2), (row.line("pmid", "PMID", "PMID"), 1)),
            row.line(
                "found_in", "Where you found it", "Where you found it, such as an earlier review"
            ),
        ]

    def _edited(self, seeds: tuple[SeedRow, ...]) -> None:
        self._form.set(seeds=seeds)
        self.refresh(self.session.snapshot)

    def refresh(self, snapshot: Snapshot) -> None:
        rows = [row for row in self._rows.rows.values() if is_findable(row.value)]
        seeds = [Seed(**dict(row.value)) for row in rows] if snapshot.records else []
        self.session.read(
            self,
            lambda review: find_seeds(review, snapshot.ledger, seeds),
            lambda found: self._show(dict(zip(rows, found, strict=False))),
        )

    def _show(self, found: dict[Binding[SeedRow], FoundSeed]) -> None:
        for row in self._rows.rows.values():
            seed, badge = found.get(row), self._badges[row]
            if seed is None:
                badge.say("")
            elif seed.records:
                badge.say(f"✓ {format_id(seed.records[0])}, by {seed.matched_by}", "good")
            else:
                badge.say("✕ Not in your search results", "bad")


class NearMissPage(Panel):
    def __init__(self, session: Session, form: Binding[Form]) -> None:
        super().__init__(session)
        self._form = form
        self._counts: dict[Binding[WordGroup], QLabel] = {}
        self._counting: Task | None = None
        self._counted: object = None
        self._total = Notice()
        self._rows = Rows("word group", form.value.groups, WordGroup(), self._group, self._edited)
        about = (
            "One group of words for each core criterion. An excluded record that has a word of "
            "every group is rechecked. Any ending matches, so “nurs” finds nurses and nursing."
        )
        kit.column(kit.label(about, "muted"), self._total, self._rows, on=self)

    def _group(self, row: Binding[WordGroup], remove: QWidget) -> Sequence[kit.Item]:
        self._counts[row] = kit.label(kind="muted", wrap=False)
        name = row.line("name", "Name of the group", "Name, such as population")
        words = row.text("words", "Words", "Words or phrases, with commas between")
        patterns = row.text("patterns", "Regular expressions", "Regular expressions, one a line")

        def reveal() -> None:
            patterns.show()
            patterns.setFocus()
            more.hide()

        more = kit.button("Use regular expressions too", reveal, "link")
        (more if row.value.patterns else patterns).hide()
        return [
            kit.row((name, 1), self._counts[row], remove),
            words,
            patterns,
            kit.row(more, kit.STRETCH),
        ]

    def _edited(self, groups: tuple[WordGroup, ...]) -> None:
        self._form.set(groups=groups)
        self.refresh(self.session.snapshot)

    def refresh(self, snapshot: Snapshot) -> None:
        groups = near_miss_patterns(self._form.value)
        asked = (groups, snapshot.records)
        if asked == self._counted:
            return
        self._counted = asked
        if self._counting:
            self._counting.progress.stop_requested.set()
        self._counting = self.session.work(
            self,
            lambda review, progress: count_matches(review, groups, progress),
            lambda matches: self._show(matches) if asked is self._counted else None,
            lambda error: self._refuse(error) if asked is self._counted else None,
        )

    def _show(self, matches: Matches) -> None:
        groups = near_miss_patterns(self._form.value) if matches.records else {}
        for number, row in enumerate(self._rows.rows.values(), 1):
            name = group_name(row.value, number)
            self._counts[row].setText(f"{matches.by_group[name]:,} match" * (name in groups))
        said = f"{matches.in_every_group:,} of {matches.records:,} records match every group."
        self._total.say(said if groups else "")

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, UserError):
            self.session.report(error)
            return
        for row in self._rows.rows.values():
            self._counts[row].clear()
        self._total.say(str(error), "bad")
