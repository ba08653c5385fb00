"""Choosing the model in each seat, and setting up and testing the way to it."""

from srdesk.ui.connections.connection_dialog import Connection, ConnectionDialog
from srdesk.ui.connections.key_fields import KeyFields, Typed, ask_key, keep_typed
from srdesk.ui.connections.seat_models import SeatModels
