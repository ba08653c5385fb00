"""What an update adds to the previous version. Previous and new always add up to the total."""

from dataclasses import dataclass

from srdesk.engine.fulltext import studies_of
from srdesk.engine.model import Ledger, Rounds
from srdesk.engine.screening import Status

Studies = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Update:
    # As the previous version counted them. None if it never reached full text here.
    published: tuple[int, int] | None  # studies and reports
    previous: Studies  # included now, with a report that the previous version included
    new: Studies
    kept_reports: tuple[int, ...]  # included then and now
    dropped_reports: tuple[int, ...]  # included then, and not now
    added_reports: tuple[int, ...]  # new reports of the previous studies
    reconsidered: tuple[int, ...]  # found by an earlier round, and only now included

    @property
    def new_study_reports(self) -> list[int]:
        return sorted(record for study in self.new for record in study)

    @property
    def new_reports(self) -> list[int]:
        return sorted((*self.new_study_reports, *self.added_reports))

    @property
    def previous_changed(self) -> bool:
        return self.published not in (None, (len(self.previous), len(self.kept_reports)))


def previously_included(rounds: Rounds) -> Studies | None:
    """The previous round's studies, each as sources. None if it never reached full text."""
    if rounds.updates:
        return rounds.updates[-1].fact.studies
    catalogue = rounds.ledger.catalogue
    listed = (source for each in rounds.previous_lists if each.included for source in each.sources)
    # A list does not say which reports are one study: that is as a person has grouped them.
    source_of = {catalogue.record_of[source]: source for source in listed}
    studies = studies_of(rounds.ledger, sorted(source_of))
    return tuple(tuple(source_of[record] for record in study) for study in studies)


def read_update(ledger: Ledger, rounds: Rounds, full_text: Status) -> Update:
    published = previously_included(rounds)
    before = ledger.catalogue.records_of(source for study in published or () for source in study)
    previous = tuple(study for study in full_text.studies if not before.isdisjoint(study))
    now = {record for study in full_text.studies for record in study}
    return Update(
        published=None if published is None else (len(published), sum(map(len, published))),
        previous=previous,
        new=tuple(study for study in full_text.studies if before.isdisjoint(study)),
        kept_reports=tuple(sorted(before & now)),
        dropped_reports=tuple(sorted(before - now)),
        added_reports=tuple(sorted({r for study in previous for r in study} - before)),
        reconsidered=tuple(sorted(r for r in now - before if not rounds.is_new(r))),
    )
