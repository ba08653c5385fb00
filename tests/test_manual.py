import re

import pytest

from srdesk.engine.model.config import Config, Section
from tests.support.processes import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_picture_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.is_file(), name
        assert not anchor or anchor in anchors(target), (name, anchor)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_key_of_the_config_is_documented():
    table = (ROOT / "docs" / "commands.md").read_text("utf-8").partition("## Config")[2]
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`]*`", table))))
    assert Config in Section.__subclasses__()
    keys = {key for section in Section.__subclasses__() for key in section.model_fields}
    assert keys - named == set()
