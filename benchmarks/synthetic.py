"""Made-up searches of any size, and reviews of them, kept in the temporary folder."""

import os
import random
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from pathlib import Path

from srdesk.engine.model import TA, Citation, Record, Role, Verdict, Vote
from srdesk.engine.quality import override_gate, record_due_draw
from srdesk.engine.records.importing import import_files
from srdesk.engine.store import Review, add_votes, read_records
from tests.support.deliverables import confirm_exclusions
from tests.support.exports import ris
from tests.support.reviews import confirm_protocol, model_vote

FOLDER = Path(tempfile.gettempdir(), "srdesk-benchmarks")
SIZES = (10_000, 100_000)
FOLDER.mkdir(exist_ok=True)
os.environ["SRDESK_HOME"] = str(FOLDER / "home")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"


def citations(count: int, repeated: float = 0) -> Iterator[Citation]:
    """Abstracts of 220 words, whose frequencies follow Zipf's law. One in 20 is about walking."""
    chance = random.Random(count)
    syllables = [first + second for first in "bcdfghklmnprstv" for second in "aeiou"]
    words = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(40_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    made = Citation()
    for number in range(count):
        if not number or chance.random() >= repeated:
            text = chance.choices(words, cum_weights=weights, k=232)
            title = " ".join(["Walking"] * (number % 20 == 0) + text[:12]).capitalize()
            authors = tuple(f"{name.title()}, A." for name in chance.sample(words, 4))
            year, doi = chance.randint(1990, 2026), f"10.5555/s{number}"
            made = Citation(title, " ".join(text[12:]), authors, year, doi)
        yield made


def search_export(rows: int, repeated: float = 0) -> Path:
    path = FOLDER / f"search-{rows}-{repeated}.ris"
    if not path.exists():
        with path.open("w", encoding="utf-8") as file:
            file.writelines(ris([each]) + "\n" for each in citations(rows, repeated))
    return path


def review_of(records: int, *, screened: bool = False) -> Path:
    """A fresh copy, with a confirmed protocol and an open gate."""
    kept, copy = FOLDER / f"review-{records}-{screened}.srdesk", FOLDER / "copy.srdesk"
    if not kept.exists():
        copy.unlink(missing_ok=True)
        # In a process of its own, so that its memory is not counted.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(_build, copy, records, screened).result()
        copy.rename(kept)
    return Path(shutil.copy(kept, copy))


def _build(path: Path, records: int, screened: bool) -> None:
    with Review.create(path, "Tester") as review:
        import_files(review, [search_export(records)])
        confirm_protocol(review)
        override_gate(review, "A benchmark")
        if screened:
            for role in ("A", "B"):
                add_votes(
                    review, [_vote(each, role) for each in read_records(review, review.ledger())]
                )
            record_due_draw(review)
            confirm_exclusions(review)


def _vote(record: Record, role: Role) -> Vote:
    said = ("include", "INC") if record.id % 20 == 1 else ("exclude", "E2")
    verdict = Verdict(*said, record.citation.title, record.citation.abstract[:120])
    return model_vote(record, verdict, TA, 1, role, "a-model")
