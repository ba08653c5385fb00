"""The text of a review proposal, from the files that people have."""

import io
import zipfile
from pathlib import Path

from srdesk.engine.errors import UserError
from srdesk.engine.files import read_bytes, text_stream
from srdesk.engine.pdf import page_texts
from srdesk.engine.progress import Progress

LIMIT_MB = 50
FEWEST_CHARACTERS, MOST_CHARACTERS = 100, 200_000


def read_proposal(path: Path, progress: Progress) -> str:
    raw, kind = read_bytes(path, LIMIT_MB), path.suffix.casefold()
    if kind == ".pdf":
        text = "\n".join(page_texts(raw, progress))
    elif kind == ".docx":
        text = _word_text(raw, path.name)
    elif kind in (".txt", ".md"):
        text = text_stream(raw, path.name).read()
    else:
        raise UserError(f"{path.name} is not a .docx, PDF or text file. Save it as one of those.")
    if not text.strip():
        raise UserError(f"{path.name} has no text; it may be a scan. Paste the text instead.")
    return checked_proposal(text)


def checked_proposal(text: str) -> str:
    text = text.strip()
    if len(text) < FEWEST_CHARACTERS:
        raise UserError("This is too short to draft from. Give the question and the criteria.")
    if len(text) > MOST_CHARACTERS:
        raise UserError(
            f"The proposal has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}. "
            "Paste only the question and the methods."
        )
    return text


def _word_text(raw: bytes, name: str) -> str:
    import docx

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).filelist)
            > LIMIT_MB * 2**21
        ):
            raise UserError(
                f"{name} unpacks to more than {LIMIT_MB * 2} MB. Paste its text instead."
            )
        body = docx.Document(io.BytesIO(raw)).element.body
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise UserError(
            f"{name} is damaged, locked or not a Word file. Save it again, or paste its text."
        ) from error
    # Runs rather than paragraphs' text, so that tables and tracked insertions are read too.
    return "\n".join(
        "".join(
            run.text
            for run in paragraph.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]")
        )
        for paragraph in body.xpath(".//w:p[not(ancestor::w:p)]")
    )
