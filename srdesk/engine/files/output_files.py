"""Writing files for other programs: all of a set or none, and text that stays text."""

import csv
import errno
import re
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from srdesk.engine.errors import UserError
from srdesk.engine.files.edits import Edits

# A spreadsheet runs a cell that starts like a formula, and one that splits on ";" or a tab, or
# ignores quoting, starts cells in the middle of our text.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@])""")
# XML cannot hold these, and no reader of a table or a bibliography wants them.
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@contextmanager
def replacing(
    folder: Path, stale: Iterable[str] = (), edits: Edits | None = None
) -> Iterator[Path]:
    """Yield a scratch folder whose files then replace their namesakes in `folder`, all or none.

    Files that match a pattern in `stale` are removed in the same step. With `edits`, one that a
    person may have changed is moved aside instead.
    """
    stuck: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _scratch_in(folder) as scratch:
            new, old = scratch / "new", scratch / "old"
            new.mkdir()
            old.mkdir()
            yield new
            names = files_under(new)
            outdated = (path.relative_to(folder) for each in stale for path in folder.glob(each))
            earlier = [name for name in {*map(Path, names), *outdated} if (folder / name).is_file()]
            aside = edits.places(folder, earlier, new) if edits else {}
            # One that was moved aside before stays untouched, since it may be open elsewhere.
            leaving = [name for name in earlier if aside.get(name) != folder / name]
            _move_all(
                [(folder / name, aside.get(name, old / name)) for name in leaving]
                + [(new / name, folder / name) for name in names],
                stuck,
            )
            if edits:
                edits.note_written(folder, names)
            for inner in {name.parent for name in earlier} - {Path()}:
                with suppress(OSError):  # it still holds something
                    (folder / inner).rmdir()
    except OSError as error:
        place = Path(error.filename).name if error.filename else folder.name
        advice = "If it is open in another program, close it; otherwise choose another folder."
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            advice = "The disk is full. Free some space, or choose a folder on another drive."
        state = "The earlier files are unchanged."
        if stuck:
            state = f"{stuck[0].name} could not be put back as it was, so write the files again."
        raise UserError(f"{place} cannot be written: {error.strerror}. {advice} {state}") from error


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    # On Windows, what is made in a TemporaryDirectory stays private to its owner when it is moved
    # out. A plain folder passes on the rights of the one that it is in.
    scratch = folder / f".srdesk-{secrets.token_hex(4)}"
    scratch.mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def files_under(folder: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in found)


def write_whole(path: Path, write: Callable[[Path], object]) -> None:
    """One file, which replaces its namesake only once it is complete."""
    with replacing(path.parent) as scratch:
        write(scratch / path.name)


def _move_all(moves: Sequence[tuple[Path, Path]], stuck: list[Path]) -> None:
    """All or none. Those whose move cannot be taken back are added to `stuck`."""
    done: list[tuple[Path, Path]] = []
    try:
        for source, target in moves:
            target.parent.mkdir(exist_ok=True)
            source.rename(target)
            done.append((source, target))
    except OSError:
        for source, target in reversed(done):
            try:
                target.rename(source)
            except OSError:
                stuck.append(source)
        raise


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # The byte order mark is what makes Excel read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(
            [_csv_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )


def _csv_text(text: str) -> str:
    return _FORMULA_START.sub("'", printable(text))


def printable(text: str) -> str:
    # Nearly all text is clean, and asking is much quicker than searching.
    return text if text.isprintable() else _CONTROL.sub(" ", text)


_MARKDOWN = re.compile(r"[\\`*<>|#~$\[\]]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def printable_line(text: str) -> str:
    return " ".join(printable(text).split())


def markdown_text(text: str) -> str:
    """One line that Markdown shows as it is."""
    return _MARKDOWN.sub(r"\\\g<0>", printable_line(text))
