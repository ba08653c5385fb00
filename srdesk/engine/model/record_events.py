"""What bears on a record's decision besides its votes and its PDFs, looked up by source."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from srdesk.engine.model.entries import Entry
from srdesk.engine.model.guard import AdvanceGuarded
from srdesk.engine.model.notes import RecordCorrected
from srdesk.engine.model.outside_votes import VotesBroughtIn, VotesImported
from srdesk.engine.model.stage import Stage

_KINDS = {kind.KIND for kind in (AdvanceGuarded, RecordCorrected, VotesBroughtIn, VotesImported)}


@dataclass(frozen=True)
class RecordEvents:
    guards: Mapping[tuple[Stage, int], tuple[int, str]] = field(default_factory=dict)
    # By source, the entries that changed its title or abstract.
    corrections: Mapping[int, tuple[Entry, ...]] = field(default_factory=dict)
    # By the entry that holds them, the moment whose text votes from elsewhere were cast on.
    brought_in: Mapping[int, int] = field(default_factory=dict)

    def extended(self, entries: Iterable[Entry]) -> tuple["RecordEvents", set[int]]:
        """After these entries, with the sources that they name."""
        own = [entry for entry in entries if entry.kind in _KINDS]
        if not own:
            return self, set()
        guards, corrections = dict(self.guards), dict(self.corrections)
        brought_in, named = dict(self.brought_in), set[int]()
        for entry in own:
            if entry.kind == AdvanceGuarded.KIND:
                guard = AdvanceGuarded.model_validate_json(entry.detail)
                named.update(guard.sources)
                since = (entry.id, guard.cause) if guard.cause else (0, "")
                guards.update(((guard.stage, source), since) for source in guard.sources)
            elif entry.kind == RecordCorrected.KIND:
                fix = RecordCorrected.model_validate_json(entry.detail)
                if fix.changes.keys() & {"title", "abstract"}:
                    named.add(fix.source)
                    corrections[fix.source] = (*corrections.get(fix.source, ()), entry)
            elif entry.kind == VotesBroughtIn.KIND:
                as_of = VotesBroughtIn.model_validate_json(entry.detail).as_of
                brought_in[entry.id] = as_of or entry.id
            else:  # all that format 1 says of them
                holder = VotesImported.model_validate_json(entry.detail).votes_entry
                brought_in.setdefault(holder, holder)
        return RecordEvents(guards, corrections, brought_in), named

    def guard(self, stage: Stage, sources: Sequence[int]) -> tuple[int, str]:
        """The entry and the cause of a record's latest guard, or 0 and nothing."""
        return max(self.guards.get((stage, source), (0, "")) for source in sources)

    def corrected(self, sources: Sequence[int]) -> list[Entry]:
        return [entry for source in sources for entry in self.corrections.get(source, ())]
