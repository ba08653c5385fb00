"""Building the two demos from their shipped files, by the actions that a user would take."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from srdesk.engine.ai import (
    FullTextJob,
    Job,
    PilotJob,
    RecheckJob,
    ScreenJob,
    accept_answer,
    job_of,
    open_prompts,
)
from srdesk.engine.errors import UserError
from srdesk.engine.files import replacing
from srdesk.engine.folders import resource
from srdesk.engine.fulltext import (
    collect_pdfs,
    give_up_on_the_rest,
    group_reports,
    pdfs_among,
)
from srdesk.engine.model import FT, TA, Call, DemoNotice, Stage, Verdict, format_id
from srdesk.engine.protocols import CONFIG_NAME, TEXT_NAME, confirm, read_draft
from srdesk.engine.quality import draw_pilot
from srdesk.engine.records import merge
from srdesk.engine.records.importing import import_files
from srdesk.engine.screening import Ballot, cast
from srdesk.engine.store import Review

STAND_IN = "Demo stand-in (not a person)"
RECORDED_MODEL = "Claude (recorded)"

_SEARCHES = {1: "search_one.ris", 2: "search_two.ris", 3: "search_three.ris"}
_AUTHOR = "srdesk demo"
_FRESH = DemoNotice(
    brief="DEMO: the records are synthetic, and none of the studies exists.",
    to_try=(
        "Try it: settle the possible duplicate under Import, then go to Pilot and label a few "
        "records. Press I to include, or a digit to exclude."
    ),
)
_FINISHED = DemoNotice(
    brief=(
        "DEMO: synthetic studies, and AI votes recorded from a Claude language model. The pilot "
        "was model-labelled, and its labels count here as people’s."
    ),
    in_full=(
        "This is a demo, and none of its studies exists. The AI votes are answers that Claude "
        "language models once gave to srdesk’s prompts, as those were then worded. They were "
        "replayed unedited through the copy-and-paste route and its checks, so the dates are those "
        "of the replay. Reviewers A and B answered the abstracts in two separate chats. The "
        "recheck, any adjudication and both readings of each report came from the one chat that "
        "also wrote the reports and some of the records, so they are not independent. No person "
        f"made the choices of “{STAND_IN}”: they come from that chat too. So the pilot is "
        "model-labelled, although its labels are counted below as people’s."
    ),
    to_try=(
        "Try it: read the close calls under Conflicts and checks, or see each reason highlighted "
        "in its PDF under Full text. No AI is running: its answers were recorded."
    ),
    on_pilot="In this demo, “you” are a stand-in, and the labels are model-labelled.",
)


def open_demo(path: Path, actor: str) -> Review:
    """An earlier demo at this path is opened with the labels that it has."""
    return _open(path, actor, _build_fresh)


def open_finished_demo(path: Path, actor: str) -> Review:
    """Screened and assessed. Its close calls and the verification are left to the user."""
    return _open(path, actor, _build_finished)


def _open(path: Path, actor: str, build: Callable[[Review], None]) -> Review:
    if not path.exists():
        with replacing(path.parent) as scratch, Review.create(scratch / path.name, _AUTHOR) as demo:
            build(demo)
    return Review.open(path, actor)


def _build_fresh(demo: Review) -> None:
    demo.append(_FRESH)
    _import(demo, 1, 2)
    _confirm(demo, TA)
    draw_pilot(demo)


def _build_finished(demo: Review) -> None:
    chosen = json.loads(resource("demo", "stand_in.json").read_bytes())
    demo.actor = STAND_IN
    demo.append(_FINISHED)
    # A small review is all pilot, which leaves no close calls. So two searches come after it.
    _import(demo, 2)
    _confirm(demo, TA)
    _label_pilot(demo, chosen["pilot_labels"])
    _replay(demo, PilotJob())
    _import(demo, 1, 3)
    for one, other in chosen["duplicates"]:
        merge(demo, one, other)
    _replay(demo, ScreenJob())
    _replay(demo, RecheckJob())
    _confirm(demo, FT)
    collect_pdfs(demo, pdfs_among([resource("demo", "reports")]))
    give_up_on_the_rest(demo)
    _replay(demo, FullTextJob())
    for reports in chosen["studies"]:
        group_reports(demo, reports)


def _import(demo: Review, *searches: int) -> None:
    for number in searches:
        import_files(demo, [resource("demo", _SEARCHES[number])], f"Synthetic database {number}")


def _confirm(demo: Review, stage: Stage) -> None:
    draft = read_draft(resource("demo", TEXT_NAME), resource("demo", CONFIG_NAME), stage)
    confirm(demo, draft, demo.actor)


def _label_pilot(demo: Review, by_code: Mapping[str, Sequence[int]]) -> None:
    draw_pilot(demo)
    ballots = [
        Ballot(STAND_IN, record, Verdict("include" if code == "INC" else "exclude", code))
        for code, records in by_code.items()
        for record in records
    ]
    cast(demo, TA, "pilot", ballots)


def _replay(demo: Review, job: Job) -> None:
    """Answers are found by seat and record, so a prompt's wording and batch are free to change."""
    while prompts := open_prompts(demo, job):
        for call in prompts:
            answer = json.dumps({"decisions": _recorded(call)}, ensure_ascii=False)
            pasted = accept_answer(demo, job_of, answer, RECORDED_MODEL, call.name)
            for record, fault in pasted.settled.faults.items():
                raise UserError(
                    f"The demo cannot be built. The recorded answer on {format_id(record)} was "
                    f"refused: {fault}. Install srdesk again."
                )


def _recorded(call: Call) -> list[Any]:
    asked = set(map(format_id, call.records))
    files = sorted(resource("demo", "answers").glob(f"{call.job}-{call.role}-*.json"))
    items = (item for file in files for item in json.loads(file.read_bytes())["decisions"])
    return [item for item in items if item["id"] in asked]
