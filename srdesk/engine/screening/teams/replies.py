"""A reply: all that a colleague did in a packet, as a small file of its own."""

import lzma
from pathlib import Path
from typing import Annotated

from pydantic import AwareDatetime, Field, ValidationError

from srdesk.engine.errors import UserError
from srdesk.engine.files import write_whole
from srdesk.engine.model import (
    Label,
    NoteWritten,
    PacketOrigin,
    RecordCorrected,
    Tagged,
    Value,
    Verdict,
    unwithdrawn,
)
from srdesk.engine.store import Review, entry_times

REPLY_SUFFIX = ".srreply"
LIMIT_MB = 200  # unpacked
_NAME, _VERSION = b"srdesk reply ", b"1\n"
_PACKET = b"SQLite format 3\0"


class LastWord(Value):
    """On one record. Without a label, the colleague took their vote back."""

    at: AwareDatetime
    label: Label | None = None
    code: str = ""
    why: str = ""
    quote: str = ""
    page: Annotated[int, Field(ge=1, lt=2**31)] | None = None
    section: str = ""
    saw_abstract: bool = True

    @property
    def time(self) -> str:
        """As the ledger writes it."""
        return self.at.isoformat(timespec="milliseconds")

    @property
    def verdict(self) -> Verdict | None:
        said = (self.code, self.why, self.quote, self.page, self.section)
        return Verdict(self.label, *said) if self.label else None


class PacketReply(Value):
    """Sources are numbered as in the packet, from 1."""

    origin: PacketOrigin
    revision: int  # the one that the packet was screened under
    words: dict[int, LastWord] = Field(default_factory=dict)
    notes: tuple[NoteWritten, ...] = ()
    corrections: tuple[RecordCorrected, ...] = ()
    tags: tuple[Tagged, ...] = ()

    @property
    def votes(self) -> int:
        return sum(word.label is not None for word in self.words.values())

    @property
    def unscreened(self) -> int:
        return len(self.origin.sources) - self.votes


def reply_of(packet: Review) -> PacketReply:
    ledger = packet.ledger()
    if (origin := ledger.packet) is None:
        raise UserError(
            f"{packet.path.name} is a review, not a screening packet. Choose the packet."
        )
    cast = {
        source: own
        for source, votes in ledger.votes_by_source.items()
        if (own := [vote for vote in votes if vote.stage is origin.stage])
    }
    times = entry_times(packet, (votes[-1].entry for votes in cast.values()))
    words = {}
    for source, votes in cast.items():
        said: dict[str, object] = {"at": times[votes[-1].entry]}
        for vote in unwithdrawn(votes)[-1:]:
            said |= {**vote.verdict._asdict(), "saw_abstract": vote.saw_abstract}
        words[source] = LastWord.model_validate(said)
    return PacketReply(
        origin=origin,
        revision=ledger.confirmed_protocol(origin.stage).revision,
        words=words,
        notes=tuple(ledger.log.facts(NoteWritten)),
        corrections=tuple(ledger.log.facts(RecordCorrected)),
        tags=tuple(ledger.log.facts(Tagged)),
    )


def write_reply(packet: Review, path: Path) -> PacketReply:
    """It replaces only an earlier reply to the same packet, all of whose work it holds too."""
    reply = reply_of(packet)
    if path.exists() and not _answers(path, reply.origin):
        raise UserError(
            f"{path.name} exists, and is not a reply to this packet. Choose another name."
        )
    packed = lzma.compress(reply.model_dump_json(exclude_defaults=True).encode())
    write_whole(path, lambda scratch: scratch.write_bytes(_NAME + _VERSION + packed))
    return reply


def _answers(path: Path, origin: PacketOrigin) -> bool:
    try:
        return _start(path).startswith(_NAME) and read_reply(path).origin == origin
    except UserError:
        return False


def _start(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(len(_PACKET))
    except OSError:
        return b""


def is_returned_file(path: Path) -> bool:
    """Whether it is a reply or a whole packet, however damaged, and not another tool's export."""
    named = path.suffix.casefold() in (REPLY_SUFFIX, ".srdesk")
    return named or _start(path).startswith((_NAME, _PACKET))


def read_reply(path: Path) -> PacketReply:
    """From a reply file, or from the packet itself."""
    start = _start(path)
    if start == _PACKET:
        with Review.open(path) as packet:
            return reply_of(packet)
    again = "Ask your colleague to save and send it again. Nothing was changed."
    unpacker, limit = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=2**28), LIMIT_MB * 10**6
    try:
        with path.open("rb") as file:
            heading = file.readline(len(_NAME) + 10)
            version = heading.removeprefix(_NAME).strip()
            if heading.startswith(_NAME) and version.isdigit() and int(version) > int(_VERSION):
                raise UserError(
                    f"{path.name} was saved by a newer srdesk. Update srdesk to read it. "
                    "Nothing was changed."
                )
            if heading != _NAME + _VERSION:
                raise UserError(f"{path.name} is damaged, or is not an srdesk reply. {again}")
            text = unpacker.decompress(file.read(limit), limit)
        if len(text) == limit:
            raise UserError(
                f"{path.name} holds more than {LIMIT_MB} MB, which is too large for a reply."
            )
        if not unpacker.eof:
            raise UserError(f"{path.name} is damaged: its end is missing. {again}")
        return PacketReply.model_validate_json(text)
    except OSError as error:
        raise UserError(f"{path.name} cannot be read: {error.strerror}. Check the name.") from None
    except (lzma.LZMAError, ValidationError):
        raise UserError(f"{path.name} is damaged: its content was changed. {again}") from None
