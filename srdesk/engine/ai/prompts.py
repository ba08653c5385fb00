"""The text and the answer format that a reviewer is given."""

from collections.abc import Mapping, Sequence
from string import Template
from typing import Any

from srdesk.engine.model import LABELS, Citation, Item, Protocol, Record, Role, format_id

TEXT: dict[str, Any] = {"type": "string"}
LABEL: dict[str, Any] = {"type": "string", "enum": list(LABELS)}
_PARTS: dict[Role, str] = {"A": "reviewer", "B": "reviewer", "ADJ": "adjudicator", "QC": "qc"}

_NO_TITLE, _NO_ABSTRACT = "(none)", "(none: this record has no abstract)"


def object_of(**properties: dict[str, Any]) -> dict[str, Any]:
    """End it with a short property: after a long one, some models end the list early."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def list_of(item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


def decisions_schema(protocol: Protocol, **further: dict[str, Any]) -> dict[str, Any]:
    """Of title/abstract answers. It has `p` only if the pinned prompts say what that is."""
    likelihood = {"p": {"type": "integer"}} if protocol.asks_likelihood else {}
    item = object_of(id=TEXT, why=TEXT, quote=TEXT, **further, code=TEXT, d=LABEL, **likelihood)
    return object_of(decisions=list_of(item))


def fixed_part(protocol: Protocol, role: Role, extra: str = "") -> str:
    """The protocol and the prompts are those that its revision pinned."""
    config = protocol.config
    core = config.core_criteria or ("The protocol's population and main topic.",)
    slots = {
        "protocol": protocol.reviewer_text.strip("\n"),
        "core_criteria": "\n".join(f"- {criterion}" for criterion in core),
        "codes": "\n".join(f"- {code.code}: {code.label}" for code in protocol.codes),
        "persona": config.personas.B if role == "B" else config.personas.A,
    }
    parts = (protocol.prompts["rules"], extra or protocol.prompts[_PARTS[role]])
    return "\n".join(Template(part).safe_substitute(slots) for part in parts)


def citation_text(citation: Citation) -> str:
    """Each field is one line behind its name, so no text can pose as another record."""
    fields = {
        "Year": str(citation.year or ""),
        "Type": "; ".join(citation.types),
        "Language": citation.language,
        "Title": citation.title or _NO_TITLE,
        "Abstract": citation.abstract or _NO_ABSTRACT,
        "Keywords": "; ".join(citation.keywords),
    }
    return "\n".join(f"{name}: {' '.join(text.split())}" for name, text in fields.items() if text)


def field_values(text: str) -> list[str]:
    """The record's own words in what `citation_text` wrote."""
    values = (line.partition(": ")[2] for line in text.split("\n"))
    return [value for value in values if value not in (_NO_TITLE, _NO_ABSTRACT)]


def record_item(record: Record) -> Item:
    citation = record.citation
    return Item(record.id, citation_text(citation), record.lead_source, bool(citation.abstract))


def user_message(items: Sequence[Item], faults: Mapping[int, str]) -> str:
    def block(item: Item) -> str:
        lines = [f"## {format_id(item.record)}", item.text, item.note]
        if fault := faults.get(item.record):
            lines.append(f"An earlier answer for this was discarded because {fault}.")
        return "\n".join(filter(None, lines))

    return "\n\n".join(map(block, items))
