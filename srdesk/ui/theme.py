"""The colours and the style sheet, in light and dark."""

from dataclasses import asdict, dataclass
from string import Template
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from srdesk.engine.folders import resource
from srdesk.ui import settings

Tone = Literal["neutral", "info", "good", "warning", "bad"]
APPEARANCES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
_SMALLEST_POINTS = 10


@dataclass(frozen=True)
class Colours:
    window: str
    sidebar: str
    current_step: str
    surface: str
    hairline: str
    border: str
    outline: str
    text: str
    muted: str
    hint: str  # in an empty box
    disabled: str
    accent: str
    accent_hover: str
    focus: str
    selection: str
    highlight: str  # behind a quote or a search hit
    # Each tone is an ink, and a fill on which that ink can be read.
    neutral: str
    neutral_fill: str
    info: str
    info_fill: str
    good: str
    good_fill: str
    warning: str
    warning_fill: str
    bad: str
    bad_fill: str

    def ink(self, tone: Tone) -> QColor:
        return QColor(getattr(self, tone))

    def fill(self, tone: Tone) -> QColor:
        return QColor(getattr(self, f"{tone}_fill"))


LIGHT = Colours(
    window="#f6f7f9", sidebar="#eceff3", current_step="#ffffff", surface="#ffffff",
    hairline="#edf0f3", border="#dce1e7", outline="#bcc5cf",
    text="#1b2430", muted="#586575", hint="#6b7684", disabled="#909aa6",
    accent="#1f63c6", accent_hover="#1a54a8", focus="#12408a",
    selection="#dbe8fb", highlight="#ffe98f",
    neutral="#475463", neutral_fill="#e9edf1", info="#1a56ad", info_fill="#e4eefc",
    good="#17683a", good_fill="#def3e5", warning="#7d5200", warning_fill="#fcf0d2",
    bad="#a82424", bad_fill="#fce6e4",
)  # fmt: skip
DARK = Colours(
    window="#16191e", sidebar="#1b1f26", current_step="#2d3541", surface="#20252d",
    hairline="#282e37", border="#313843", outline="#4a5462",
    text="#e5e9ef", muted="#a0abb9", hint="#8590a0", disabled="#6b7583",
    accent="#2f6fd0", accent_hover="#3f7fe0", focus="#9cc2ff",
    selection="#263f66", highlight="#66540f",
    neutral="#bac4d0", neutral_fill="#2b323c", info="#8fbaff", info_fill="#1e2f4a",
    good="#7fd8a0", good_fill="#1b3626", warning="#f0c869", warning_fill="#3b3014",
    bad="#ff9f98", bad_fill="#42211f",
)  # fmt: skip


def colours() -> Colours:
    """For widgets that paint themselves. Ask again on QEvent.PaletteChange."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def follow_system(app: QApplication) -> None:
    app.styleHints().colorSchemeChanged.connect(lambda: _match(app))
    _match(app)


def appearance() -> str:
    return settings.recall("appearance", "system")


def choose_appearance(name: str) -> None:
    """One of APPEARANCES."""
    settings.remember("appearance", name)
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    _match(app)


def _match(app: QApplication) -> None:
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    apply(app, {"light": LIGHT, "dark": DARK}.get(appearance(), DARK if system_is_dark else LIGHT))


def apply(app: QApplication, chosen: Colours) -> None:
    # One style everywhere, since the native ones ignore parts of a style sheet.
    app.setStyle("Fusion")
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_POINTS))
    app.setFont(font)
    app.setPalette(_palette(chosen))
    app.setStyleSheet(
        Template(resource("theme.qss").read_text("utf-8")).substitute(
            asdict(chosen),
            title=round(font.pointSizeF() * 1.6),
            heading=round(font.pointSizeF() * 1.15, 1),
            icons=resource("icons").as_posix(),
        )
    )


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    inks = (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)
    for roles, colour in (
        (inks, chosen.text),
        ((role.Base, role.Button, role.ToolTipBase), chosen.surface),
        ((role.Window, role.AlternateBase), chosen.window),
        ((role.Highlight,), chosen.selection),
        ((role.Link, role.LinkVisited), chosen.info),
        ((role.Accent,), chosen.accent),
        ((role.PlaceholderText,), chosen.hint),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.disabled))
    return palette
