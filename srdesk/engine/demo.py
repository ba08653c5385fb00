"""Building the demo from its shipped search results and protocol, as a user would."""

from pathlib import Path

from srdesk.engine.files import replacing
from srdesk.engine.folders import resource
from srdesk.engine.model import TA
from srdesk.engine.protocols import CONFIG_NAME, TEXT_NAME, confirm, read_draft
from srdesk.engine.quality import draw_pilot
from srdesk.engine.records.importing import import_files
from srdesk.engine.store import Review

_SEARCHES = {"search_one.ris": "Synthetic database 1", "search_two.ris": "Synthetic database 2"}
_AUTHOR = "srdesk demo"


def open_demo(path: Path, actor: str) -> Review:
    """An earlier demo at this path is opened with the labels that it has."""
    if not path.exists():
        with replacing(path.parent) as scratch, Review.create(scratch / path.name, _AUTHOR) as demo:
            for name, database in _SEARCHES.items():
                import_files(demo, [resource("demo", name)], database)
            draft = read_draft(resource("demo", TEXT_NAME), resource("demo", CONFIG_NAME), TA)
            confirm(demo, draft, _AUTHOR)
            draw_pilot(demo)
    return Review.open(path, actor)
