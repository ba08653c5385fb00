"""The steps of a review, in the sidebar's order. A screen is imported when first opened."""

from collections.abc import Callable
from typing import NamedTuple

from srdesk.ui import step_states
from srdesk.ui.screens.base import Screen
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot


class Step(NamedTuple):
    key: str
    title: str
    screen: Callable[[Session], Screen]
    state: Callable[[Snapshot], step_states.State]


def _overview(session: Session) -> Screen:
    from srdesk.ui.screens.overview import OverviewScreen

    return OverviewScreen(session, STEPS)


STEPS = (
    Step("overview", "Overview", _overview, step_states.overview),
    # The order: import, protocol, pilot, screening, ranking, records, quality, fulltext, export.
)
