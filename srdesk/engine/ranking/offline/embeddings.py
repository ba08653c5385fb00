"""The records' sentence vectors, kept in the user's folder since they can be made again."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from srdesk.engine.files import write_whole
from srdesk.engine.folders import user_folder
from srdesk.engine.model import Citation, Ledger
from srdesk.engine.progress import Progress
from srdesk.engine.ranking.offline.encoder import Encoder, Vectors
from srdesk.engine.store import Review, read_records


def _text(citation: Citation) -> str:
    return f"{citation.title}. {citation.abstract}"


def _key(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


def _load(path: Path) -> dict[int, Vectors]:
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as saved:
        return dict(zip(saved["keys"].tolist(), saved["vectors"], strict=True))
    return {}


def _save(path: Path, known: dict[int, Vectors]) -> None:
    def write(scratch: Path) -> None:
        with scratch.open("wb") as file:
            np.savez(file, keys=np.array([*known], np.int64), vectors=np.array([*known.values()]))

    write_whole(path, write)


def record_vectors(
    review: Review, ledger: Ledger, records: Sequence[int], encoder: Encoder, progress: Progress
) -> Vectors:
    """What was made is kept, also if the work is stopped."""
    path = user_folder("vectors") / f"{_key(ledger.review_uid + encoder.name) % 2**63:x}.npz"
    known, rows = _load(path), []
    before = len(known)
    try:
        for done, record in enumerate(read_records(review, ledger, records)):
            text = _text(record.citation)
            if (key := _key(text)) not in known:
                progress.checkpoint("Reading the records' meaning", done, len(records))
                known[key] = encoder.encode([text])[0]
            rows.append(known[key])
    finally:
        if len(known) > before:
            _save(path, known)
    return np.array(rows, np.float32)
