"""The four look-ups, each for the screen where it is due."""

from functools import partial

from srdesk.engine import lookup
from srdesk.engine.lookup import MissingAbstracts, Summary
from srdesk.engine.model import counted
from srdesk.engine.screening import ADVANCED
from srdesk.engine.store import Review
from srdesk.ui.lookup.browser_dialog import BrowserDialog
from srdesk.ui.lookup.offer import Lookup, Offer
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit

_SENDS = "This sends their DOIs and PMIDs to"
_NO_IDENTIFIER = "A look-up needs a DOI or a PMID, and there is none."


class AbstractsOffer(Offer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Fill missing abstracts")
        self._again = False

    def describe(self, snapshot: Snapshot) -> None:
        self.session.read(
            self, partial(lookup.missing_abstracts, ledger=snapshot.ledger), self._say
        )

    def _say(self, missing: MissingAbstracts) -> None:
        self._again = not missing.to_ask
        said = f"{counted(missing.records, 'record')} without an abstract"
        if not missing.with_identifier:
            said += f". {_NO_IDENTIFIER}"
        elif self._again:
            said += f". The services had none when asked. {_SENDS} PubMed and OpenAlex again."
        else:
            said += f", {missing.to_ask:,} to look up. {_SENDS} PubMed and OpenAlex."
        self.offer(said if missing.records else "", possible=bool(missing.with_identifier))

    def work(self) -> Lookup:
        return partial(lookup.fill_abstracts, again=self._again)

    def next_step(self, summary: Summary) -> str:
        return "Check them" if summary.for_a_person else ""

    def go_on(self) -> None:
        self.session.go("quality")


class RetractionsOffer(Offer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Check for retractions")
        self.menu.addAction(
            "Check all records, also excluded ones", lambda: self.start(lookup.check_retractions)
        )

    def describe(self, snapshot: Snapshot) -> None:
        advanced = snapshot.screening.having(*ADVANCED)
        records = advanced or snapshot.ledger.catalogue.records
        which = counted(len(records), "advanced record" if advanced else "record")

        def read(review: Review) -> tuple[str, bool]:
            known = lookup.with_identifier(review, snapshot.ledger, records)
            return lookup.last_check(snapshot.ledger, records), bool(known)

        def say(day: str, possible: bool) -> None:
            last = f"last checked on {day}" if day else "not checked yet"
            said = f"{which}, {last}. {_SENDS} PubMed and OpenAlex."
            if not possible:
                said = f"{which} cannot be checked for retractions. {_NO_IDENTIFIER}"
            self.offer(said if records else "", possible=possible)

        self.session.read(self, read, lambda found: say(*found))

    def work(self) -> Lookup:
        advanced = self.session.snapshot.screening.having(*ADVANCED)
        return partial(lookup.check_retractions, among=advanced or None)

    def next_step(self, summary: Summary) -> str:
        return "Show them" if summary.for_a_person else ""

    def go_on(self) -> None:
        if self.summary:
            self.session.show_records(
                "Retracted, or with an expression of concern", self.summary.for_a_person
            )


class PdfsOffer(Offer):
    def __init__(self, session: Session) -> None:
        self._by_browser = kit.button(
            "Get them in the browser…", lambda: BrowserDialog(self).open()
        )
        super().__init__(session, "Get the open-access PDFs", self._by_browser)
        kit.restyle(self.button, kind="primary")
        again = partial(lookup.fetch_pdfs, again=True)
        self.menu.addAction("Ask again about those that had none", lambda: self.start(again))

    def describe(self, snapshot: Snapshot) -> None:
        sought = snapshot.full_text.having("sought")

        def say(known: list[int]) -> None:
            sends = f"{_SENDS} OpenAlex, PubMed and PMC, and downloads from the sites they list."
            said = f"{counted(len(sought), 'report')} to find. {sends if known else _NO_IDENTIFIER}"
            self._by_browser.setText(f"Get {'the rest' if known else 'them'} in the browser…")
            self.offer(said if sought else "", possible=bool(known))

        self.session.read(
            self, lambda review: lookup.with_identifier(review, snapshot.ledger, sought), say
        )

    def work(self) -> Lookup:
        return lookup.fetch_pdfs


class CitationsOffer(Offer):
    def __init__(self, session: Session) -> None:
        self._ways = kit.combo(
            "Direction",
            (
                ("Backward and forward", ""),
                ("References only", "backward"),
                ("Citing works only", "forward"),
            ),
        )
        super().__init__(session, "Search citations", self._ways)
        self.menu.addAction(
            "Search all again, for what is new", lambda: self.start(self._chase(True))
        )
        self._again = False
        self._ways.activated.connect(lambda: self.refresh(session.snapshot))

    @property
    def _directions(self) -> tuple[lookup.Direction, ...]:
        return (one,) if (one := self._ways.currentData()) else lookup.DIRECTIONS

    def describe(self, snapshot: Snapshot) -> None:
        ledger, directions = snapshot.ledger, self._directions

        def count(review: Review) -> tuple[int, int, bool]:
            included = lookup.included_reports(ledger)
            known = lookup.with_identifier(review, ledger, included)
            left = lookup.unchased(ledger, directions).keys() & known
            return len(included), len(left), bool(known)

        self.session.read(self, count, lambda counts: self._say(*counts))

    def _say(self, included: int, left: int, possible: bool) -> None:
        self._again = not left
        state = f"{left:,} not searched yet" if left else "none left to search"
        said = (
            f"{counted(included, 'included report')}, {state}. {_SENDS} OpenAlex and PubMed, and "
            "imports what is new for screening."
        )
        if not possible:
            said = f"The included reports' citations cannot be searched. {_NO_IDENTIFIER}"
        self._ways.setVisible(possible)
        self.offer(said if included else "", possible=possible)

    def work(self) -> Lookup:
        return self._chase(self._again)

    def _chase(self, again: bool) -> Lookup:
        return partial(lookup.chase_citations, directions=self._directions, again=again)

    def next_step(self, summary: Summary) -> str:
        return "Screen them" if summary.for_a_person else ""

    def go_on(self) -> None:
        self.session.go("screening")
