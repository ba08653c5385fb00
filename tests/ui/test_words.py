"""What the window calls things, and the manual that is shipped in it."""

import ast
import re
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCharFormat, QTextDocument
from PySide6.QtWidgets import QFileDialog

import srdesk
from srdesk.engine.model import TA
from srdesk.engine.screening import choose_setup
from srdesk.ui.help import HelpWindow, manual
from tests.support.reviews import add_records, confirm_protocol, study

SOURCE = Path(srdesk.__file__).parent
OTHER_NAMES = re.compile(
    r"(on|for|at) titles? and abstracts?\b|title and abstract (screening|stage)"
    r"|(?<!/)abstract stage|exclusion (code|reason)|reasons? to exclude(?! at)",
    re.IGNORECASE,
)


def strings(path):
    tree = ast.parse(path.read_text("utf-8"))
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return " | ".join(str(node.value) for node in constants if id(node) not in docstrings)


def test_the_first_stage_and_a_reason_each_have_one_name():
    folders = (SOURCE / "ui", SOURCE / "engine" / "reports" / "methods")
    texts = {str(path): strings(path) for folder in folders for path in folder.rglob("*.py")}
    texts |= {name: " ".join(text.split()) for name, text in manual().items() if name != "words.md"}
    assert len(texts) > 100
    assert {name: hit[0] for name, text in texts.items() if (hit := OTHER_NAMES.search(text))} == {}


def pieces(document):
    for block in map(document.findBlockByNumber, range(document.blockCount())):
        yield from (QTextCharFormat(each.format) for each in block.textFormats())


def test_every_link_and_picture_of_the_manual_leads_somewhere(user):
    window, names, followed = HelpWindow(user.window), [*manual()], 0
    window.show()
    for place, name in enumerate(names):
        window.contents.setCurrentRow(place)
        formats = list(pieces(window.page.document()))
        for picture in (each.toImageFormat().name() for each in formats if each.isImageFormat()):
            found = window.page.loadResource(QTextDocument.ResourceType.ImageResource, picture)
            assert not found.isNull(), (name, picture)
        for link in (QUrl(each.anchorHref()) for each in formats if each.isAnchor()):
            if link.scheme() in ("http", "https"):
                continue
            window.contents.setCurrentRow(place)
            window.page.anchorClicked.emit(link)
            title = manual()[link.path() or name].partition("\n")[0].lstrip("# ")
            assert window.page.document().firstBlock().text() == title, (name, link)
            assert not link.fragment() or window.heading(link.fragment()), (name, link)
            followed += 1
    window.close()
    assert followed > 30


def test_the_sidebar_and_the_packets_go_by_the_title(user, review, tmp_path, monkeypatch):
    def save_as_suggested(_parent, _title, suggested, _kinds):
        return str(tmp_path / Path(suggested).name), ""

    title = "Walking for depression in adults: a review"
    add_records(review, [study(1)])
    confirm_protocol(review, review_title=title)
    choose_setup(review, "two people", "Kim", "Lee", "Kim", stage=TA)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", save_as_suggested)
    user.open(review.path, "screening")
    assert title in user.text()
    user.tab("Votes and packets")
    user.click("Packet for Lee")
    user.click("Packet for Lee")
    stem = title.replace(":", "")
    assert (tmp_path / f"{stem} - packet for Lee.srdesk").exists()
    user.open(tmp_path / f"{stem} - packet 2 for Lee.srdesk")
    assert f"A packet of “{title}”" in user.text()
    user.press("I")
    user.click("Save the reply")
    assert (tmp_path / f"Reply from Lee to {stem} - packet 2 for Lee.srreply").exists()
