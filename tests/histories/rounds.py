"""Updates and studies, among all the other actions."""

from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule

from srdesk.engine.fulltext import group_reports, read_studies, state_ongoing
from srdesk.engine.model import FT, PREVIOUS_VERSION, TA, read_rounds
from srdesk.engine.reports import diagram, in_round, read_results
from srdesk.engine.reports.deliverables.count_files import prisma_counts
from srdesk.engine.updates import import_previous_version, start_update, take_back_update
from tests.histories.history import SETUPS, STUDIES, History, many_codes, one_of, pick
from tests.support.exports import ris, saved


def numbers(review):
    results = read_results(review, review.ledger(), FT)
    lines = [line[:2] for box in diagram(results).boxes for line in box.lines]
    return prisma_counts(results) | {"exported_at": "", "figure": lines}


class RoundsHistory(History):
    def __init__(self):
        super().__init__()
        self.closed = []  # each closed round's numbers
        self.added_up_at = None
        self.listed = 0  # the rows of a previous version from elsewhere

    @rule(included=st.integers(0, 4), excluded=st.integers(0, 4))
    def import_a_previous_version(self, included, excluded):
        files = [self.new_file(".ris") for _ in range(2)]
        for file, number in zip(files, (included, excluded), strict=True):
            saved(file, ris([STUDIES[number]]).replace("ER  -", f"N1  - {file.stem}\nER  -"))
        with self.acting("previous version", person=PREVIOUS_VERSION, from_elsewhere=True) as act:
            import_previous_version(self.review, "Now", files[:1], files[1:])
            act.spoke_on = self.rows_of(*self.ledger.catalogue.records)
            self.rows, self.listed = self.rows + 2, self.listed + 2

    @rule(chosen=st.lists(st.tuples(st.integers(0, 4), st.just(True)), max_size=2))
    def start_an_update(self, chosen):
        with self.acting("update", moves_no_decision=True):
            published = numbers(self.review)
            start_update(self.review, f"Update {self.ledger.version}")
            self.closed.append(published)
        if chosen:
            self.import_rows(chosen)

    @rule(number=pick, take_back=st.booleans())
    def export_an_earlier_round(self, number, take_back):
        if self.closed:
            number %= len(self.closed)
            with in_round(self.review, number + 1 + bool(self.listed)) as earlier:
                assert numbers(earlier) == self.closed[number]
        if self.closed and take_back:
            with self.acting("update taken back", moves_no_decision=True):
                take_back_update(self.review)
                self.closed.pop()

    @rule(place=pick)
    def include_a_report(self, place):
        if candidates := FT.candidates(self.ledger):
            self.speak(FT, "Kim", "override", one_of(candidates, place), "INC")

    @rule(one=pick, other=pick, ongoing=st.none() | st.booleans())
    def group_or_set_aside(self, one, other, ongoing):
        with self.acting("studies", moves_no_decision=True):
            pair = [one_of(self.status(FT).having("include"), each) for each in (one, other)]
            if ongoing is None:
                group_reports(self.review, pair)
            else:
                state_ongoing(self.review, pair[:1], ongoing)

    @invariant()
    def the_rounds_boxes_add_up(self):
        if self.added_up_at == self.ledger.version:
            return
        self.added_up_at = self.ledger.version
        results = read_results(self.review, self.ledger, FT)
        counts, rounds = prisma_counts(results), read_rounds(self.ledger)
        assert sum(each["identified"] for each in counts["searches"]) == self.rows - self.listed
        for own in filter(None, (counts, counts["update"])):
            reports = own["full_text"]
            removed = own["duplicates_removed"] + own["marked_ineligible_by_automation"]
            assert own["identified"] == removed + own.get("found_before", 0) + own["screened"]
            assert own["screened"] == own["excluded"] + own["pending"] + own["sought"]
            unread = reports["still_sought"] + reports["not_retrieved"]
            assert own["sought"] == unread + reports["assessed"]
            ends = ("excluded", "awaiting_classification", "pending")
            eligible = reports["reports_included"] + reports["reports_ongoing"]
            assert reports["assessed"] == eligible + sum(reports[key] for key in ends)
        studies = read_studies(self.review, self.ledger, results.status.having("include"))
        assert len({each.id for each in studies}) == len({each.name for each in studies})
        assert len({each.id for each in studies}) == len(studies)
        assert len(studies) == counts["studies_included"] + counts["studies_ongoing"]
        assert bool(self.closed or self.listed) == bool(counts["update"])
        if update := counts["update"]:
            earlier = self.closed[-1]["identified"] if self.closed else self.listed
            assert update["identified"] == self.rows - earlier == rounds.current_counts[0]
            new = [*filter(rounds.is_new, results.statuses[TA].fates)]
            assert len(new) == update["screened"] + update["marked_ineligible_by_automation"]
            if self.closed:
                published = self.closed[-1]["studies_included"]
                assert update["previous_studies_as_published"] == published
            assert update["previous_studies"] + update["new_studies"] == update["total_studies"]
            assert update["total_studies"] == counts["studies_included"]
            found = update["full_text"]["reports_included"]
            assert update["new_reports"] == found + update["new_reports_from_earlier_searches"]
            total = counts["full_text"]["reports_included"]
            assert update["previous_reports"] + update["new_reports"] == total


class UpdatesFromTheStart(RoundsHistory):
    """Left to chance, few histories include a report, start an update and then go on."""

    @initialize(setup=st.sampled_from(SETUPS), said=many_codes, elsewhere=st.booleans())
    def begin(self, setup, said, elsewhere):
        super().begin(setup, False, said)
        for record in (1, 2):
            for stage in (TA, FT):
                self.speak(stage, "Kim", "override", record, "INC")
        if elsewhere:
            self.import_a_previous_version(0, 3)
        self.start_an_update([(0, True), (4, True)])
        for stage in (TA, FT):
            self.speak(stage, "Kim", "override", self.ledger.catalogue.records[-1], "INC")
