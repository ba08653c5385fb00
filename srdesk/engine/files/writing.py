"""Writing files for other programs: all of a set or none, and text that stays text."""

import csv
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from srdesk.engine.model.errors import UserError

# A spreadsheet runs a cell that starts like a formula, and one that splits on ";" or a tab, or
# ignores quoting, starts cells in the middle of our text.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@])""")


@contextmanager
def replacing(folder: Path, stale: Iterable[str] = ()) -> Iterator[Path]:
    """Yield a scratch folder whose files then replace their namesakes in `folder`, all or none.

    Files named in `stale` are removed in the same step.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".srdesk-") as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            old.mkdir()
            yield new
            names = [path.name for path in new.iterdir()]
            earlier = [folder / name for name in {*names, *stale} if (folder / name).is_file()]
            _move_all(
                [(path, old / path.name) for path in earlier]
                + [(new / name, folder / name) for name in names]
            )
    except OSError as error:
        place = Path(error.filename).name if error.filename else folder.name
        raise UserError(
            f"{place} cannot be written: {error.strerror}. If it is open in another program, close "
            "it; otherwise choose another folder. The earlier files are unchanged."
        ) from error


def write_whole(path: Path, write: Callable[[Path], object]) -> None:
    """One file, which replaces its namesake only once it is complete."""
    with replacing(path.parent) as scratch:
        write(scratch / path.name)


def _move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    done: list[tuple[Path, Path]] = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except OSError:
        for source, target in reversed(done):
            target.rename(source)
        raise


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # The byte order mark is what makes Excel read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(
            [_FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell for cell in row]
            for row in rows
        )
