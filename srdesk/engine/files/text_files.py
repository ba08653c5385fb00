"""People's text files, whatever program saved them."""

import io
from pathlib import Path

import chardet

from srdesk.engine.errors import UserError

# Unrestricted guessing misreads real exports; these are the encodings that they come in.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman"),
    *("gb18030", "big5hkscs", "cp932", "euc-jis-2004", "cp949", "cp1251", "koi8-r"),
]


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        if path.stat().st_size > limit_mb * 2**20:
            raise UserError(
                f"{path.name} is larger than {limit_mb:,} MB, the limit for this kind of file. "
                "Check that it is the right file."
            )
        return path.read_bytes()
    except OSError as error:
        raise UserError(
            f"{path.name} cannot be read: {error.strerror}. Check the file and try again."
        ) from error


def text_stream(raw: bytes, name: str) -> "io.TextIOWrapper[io.BytesIO]":
    """Decoded as it is read, with every kind of line end as a line feed."""
    encoding = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise UserError(f"{name} is not a text file. Save it as plain text and try again.")
    return io.TextIOWrapper(io.BytesIO(raw), encoding, errors="replace")


def read_text(path: Path, limit_mb: int) -> str:
    return text_stream(read_bytes(path, limit_mb), path.name).read()
