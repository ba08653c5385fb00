"""Updating a review: starting a round, and starting from a version screened elsewhere."""

from srdesk.engine.updates.previous_version import import_previous_version
from srdesk.engine.updates.starting import (
    SearchedAgain,
    open_at_closing,
    search_again,
    start_update,
    take_back_update,
)
