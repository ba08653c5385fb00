"""Look-ups among all the other actions, against the stand-in server."""

from contextlib import contextmanager

from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

from srdesk.engine import lookup
from srdesk.engine.model import FT, TA, listed_retractions
from srdesk.engine.progress import Progress
from srdesk.engine.store import read_records
from tests.histories.history import STUDIES, History, pdf
from tests.support.services_server import Reply

RETRACTED = 2


def stock(services):
    for number, each in enumerate(STUDIES):
        own = {"title": each.title, "abstract": each.abstract, "doi": each.doi}
        made = services.add(**own, retracted=number == RETRACTED, cites=(1 + (number + 1) % 5,))
        services.publish(made, pdf(number))
    Lookups.services = services


class Lookups(History):
    services = None

    @contextmanager
    def importing_hits(self, name):
        with self.acting(name) as act:
            earlier = self.ledger.catalogue
            yield
            self.rows += self.ledger.catalogue.identified - earlier.identified
            joined = earlier.sources_of.keys() - self.ledger.catalogue.sources_of.keys()
            act.regrouped = self.rows_of(*self.ledger.catalogue.resolve_all(joined))

    @rule(
        look_up=st.sampled_from(
            (lookup.fill_abstracts, lookup.check_retractions, lookup.fetch_pdfs)
        ),
        failing=st.sampled_from((False, False, True)),
    )
    def look_up(self, look_up, failing):
        version = self.ledger.version
        self.services.script("", Reply(403), times=failing * 99)
        with self.acting(look_up.__name__, moves_no_decision=True):
            look_up(self.review, Progress())
        self.services.mend()
        assert not failing or self.ledger.version == version, "a failure was stored"

    @rule(query=st.sampled_from(("baths", "sleep", None)))
    def import_hits(self, query):
        with self.importing_hits("PubMed search" if query else "citation search"):
            if query:
                lookup.search_pubmed(self.review, query, Progress())
            else:
                lookup.chase_citations(self.review, Progress())

    @invariant()
    def what_was_fetched_stays_with_its_study(self):
        ledger, abstracts = self.ledger, self.status(TA)
        for record in read_records(self.review, ledger):
            titles = {source.citation.title.rstrip(".") for source in record.sources}
            if record.fetched:
                assert record.citation.abstract in (
                    s.abstract for s in STUDIES if s.title in titles
                )
                seen = (
                    vote.saw_abstract for _, vote in ledger.outcome(record.id, TA).counted_votes
                )
                assert any(seen) or abstracts.fates[record.id] != "exclude"
            if record.id in listed_retractions(ledger):
                assert STUDIES[RETRACTED].title in titles
                outcomes = [ledger.outcome(record.id, stage) for stage in (TA, FT)]
                answered = any(each.override and each.override.role == "CHECK" for each in outcomes)
                if outcomes[0].advances and not (answered or outcomes[1].decision):
                    assert record.id in abstracts.to_check
