"""From the files, folders and ZIPs that a person chose to the exports in them."""

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.files import read_bytes
from srdesk.engine.records.importing import limits
from srdesk.engine.records.values import storable

ZIP_START = b"PK\x03\x04"
ZIP_TROUBLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)

_SYSTEM_FILE = re.compile(r"(?:^|/)(?:\.[^./]|~\$|__MACOSX/|thumbs\.db$|desktop\.ini$)", re.I)
# What lies beside exports and is not worth opening. Rayyan's download holds its log.
_NEVER_AN_EXPORT = re.compile(
    r"\.(?:pdf|docx?|pptx?|png|jpe?g|gif|srdesk(?:-journal|\.lock)?)$|customizations_log\.csv$",
    re.I,
)


class Found(NamedTuple):
    name: str  # with the folders and ZIPs that it was found in
    path: Path  # the file on disk that it is, or is in
    chosen: bool  # named by the person, not found inside something
    content: bytes = b""
    problem: str = ""
    passed_over: bool = False


def gather(paths: Sequence[Path]) -> Iterator[Found]:
    """One at a time, so that only one file's content is in memory."""
    on_disk = list(islice((each for path in paths for each in _on_disk(path)), limits.FILES + 1))
    for count, found in enumerate(_opened(on_disk), 1):
        if max(count, len(on_disk)) > limits.FILES:
            raise UserError(
                f"There are more than {limits.FILES:,} files, the limit for one import. "
                "Choose only the folder that holds the exports."
            )
        yield found


def _on_disk(path: Path) -> Iterator[Found]:
    name = storable(path.name or path.resolve().name)
    if not path.is_dir():
        yield Found(name, path, chosen=True)
        return
    inside = _walk(path, name, frozenset())
    yield next(inside, _refused(Found(name, path, True), "holds no files. Choose another folder"))
    yield from inside


def _walk(folder: Path, name: str, above: frozenset[Path]) -> Iterator[Found]:
    here = Found(name, folder, chosen=True)
    if folder.resolve() in above:
        return  # a link back up
    if len(above) >= limits.FOLDER_DEPTH:
        yield _refused(here, f"lies over {limits.FOLDER_DEPTH} folders deep. Choose it directly")
        return
    try:
        children = sorted(folder.iterdir(), key=lambda child: _natural(child.name))
    except OSError as error:
        yield _refused(here, f"cannot be read: {error.strerror}. Check the folder and try again")
        return
    for child in children:
        inner = f"{name}/{storable(child.name)}"
        if _SYSTEM_FILE.search(child.name) or child.name == "__MACOSX":
            continue
        if child.is_dir():
            yield from _walk(child, inner, above | {folder.resolve()})
        else:
            yield Found(inner, child, chosen=False)


def _natural(name: str) -> list[tuple[int, str]]:
    """Batch 2 before batch 10: the order of import is a database's order of relevance."""
    return [(int(n or 0), text) for n, text in re.findall(r"([0-9]{0,18})([^0-9]*)", name.lower())]


def _refused(found: Found, cause: str) -> Found:
    return found._replace(content=b"", problem=f"{found.name} {cause}.")


def _is_passed_over(found: Found) -> bool:
    return not found.chosen and bool(_NEVER_AN_EXPORT.search(found.name))


def _opened(on_disk: Iterable[Found]) -> Iterator[Found]:
    for found in on_disk:
        if found.problem or _is_passed_over(found):
            yield found._replace(passed_over=not found.problem)
            continue
        try:
            content = read_bytes(found.path, limits.FILE_MB)
        except UserError as error:
            yield found._replace(problem=str(error))
        else:
            yield from _unpacked(found._replace(content=content), [limits.UNPACKED_MB * 2**20], 0)


def _unpacked(found: Found, room: list[int], depth: int) -> Iterator[Found]:
    """`room` holds the bytes that this ZIP and those inside it may still expand to."""
    if not found.content.startswith(ZIP_START):
        yield found
        return
    try:
        with zipfile.ZipFile(io.BytesIO(found.content)) as archive:
            members = [each for each in archive.infolist() if not each.is_dir()]
            room[0] -= sum(each.file_size for each in members)
            if cause := _why_not_unpack(members, len(found.content), room[0], depth):
                yield _refused(found, cause)
            elif "[Content_Types].xml" in archive.namelist():
                yield found  # a workbook, or another Office file
            else:
                yield from _members(found, archive, members, room, depth)
    except (*ZIP_TROUBLE, NotImplementedError) as error:
        yield _refused(
            found, f"cannot be unpacked ({error}). Download it again, or unpack it first"
        )


def _why_not_unpack(members: Sequence[zipfile.ZipInfo], packed: int, room: int, depth: int) -> str:
    sizes = [each.file_size for each in members]
    most = max(limits.RATIO_APPLIES_FROM_MB * 2**20, limits.UNPACKED_RATIO * packed)
    if depth >= limits.ZIP_DEPTH:
        return f"lies inside {limits.ZIP_DEPTH} other ZIPs, the limit. Unpack it first"
    if room < 0 or sum(sizes) > most or max(sizes, default=0) > limits.FILE_MB * 2**20:
        return (
            f"unpacks to {sum(sizes) // 2**20:,} MB, far more than an export of its size would. "
            "Check that it is the right file"
        )
    if len(members) > limits.FILES:
        return f"holds more than {limits.FILES:,} files, the limit. Unpack the exports first"
    if any(each.flag_bits & 1 for each in members):
        return "is protected by a password. Unpack it first"
    return ""


def _members(
    found: Found,
    archive: zipfile.ZipFile,
    members: Sequence[zipfile.ZipInfo],
    room: list[int],
    depth: int,
) -> Iterator[Found]:
    wanted = [each for each in members if not _SYSTEM_FILE.search(each.filename)]
    if not wanted:
        yield _refused(found, "holds no files. Check that it is the right file")
    for member in sorted(wanted, key=lambda each: _natural(each.filename)):
        inner = Found(f"{found.name}/{PurePosixPath(member.filename)}", found.path, chosen=False)
        if _is_passed_over(inner):
            yield inner._replace(passed_over=True)
            continue
        with archive.open(member) as packed:
            # With a size given, a member that lies about its own is not unpacked past it.
            inner = inner._replace(content=packed.read(member.file_size + 1))
        yield from _unpacked(inner, room, depth + 1)
