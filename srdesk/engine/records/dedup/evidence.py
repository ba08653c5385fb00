"""What two rows agree on, and how to say it."""

from functools import cached_property

from srdesk.engine.records.dedup import fields, page_numbers
from srdesk.engine.records.dedup.normalise import Profile
from srdesk.engine.records.dedup.titles import Likeness, distinctive

_TITLES = {
    Likeness.MISSPELT: "same title but for spelling",
    Likeness.SHORTENED: "one title is part of the other",
    Likeness.REWORDED: "similar titles",
}


class Evidence:
    """For each field True, False, or None where a row does not say."""

    def __init__(self, a: Profile, b: Profile, title: Likeness, identifier: str) -> None:
        self.a, self.b, self.title = a, b, title
        self.identifier = identifier  # the name of one that they share
        self.distinctive = distinctive(a) and distinctive(b)
        self.authors = fields.authors(a, b)
        self.years_apart = abs(a.year - b.year) if a.year and b.year else None
        # Online in December, in print in January.
        self.years_fit = (self.years_apart or 0) <= 1
        self.journal = fields.journals(a, b)
        self.volume = fields.equal(a.volume, b.volume)
        one_journal = (
            page_numbers.same_start(a.pages, b.pages) if self.journal is None else self.journal
        )
        if one_journal and self.years_apart == 0 and fields.supplement_as_volume(a, b):
            self.volume = None
        self.issue = fields.issues(a, b)
        self.pages = self._pages()
        suspect = self.issue is False and self.distinctive
        if suspect and (fields.slipped(a, b) or fields.slipped(b, a)):
            self.issue = self.pages = None
        self.related_journal = self.journal is False and fields.related_journals(a, b)
        # A meeting's name comes with or without its number, motto and initials.
        if self.related_journal and (
            self.volume or self.pages or (a.in_proceedings and b.in_proceedings)
        ):
            self.journal = True

    def _pages(self) -> bool | None:
        a, b = self.a.pages, self.b.pages
        if not a or not b:
            return None
        if page_numbers.same_start(a, b):
            return True
        if not self.distinctive or self.title < Likeness.SHORTENED or self.issue is False:
            return False
        close = page_numbers.same_end(a, b) or (
            page_numbers.overlap(a, b) and self.title > Likeness.SHORTENED
        )
        if self.authors and self.volume and close:
            return True
        # Numberings of different kinds neither agree nor disagree.
        if a.article_number != b.article_number:
            return None
        for own, other in ((a, b), (b, a)):
            if own.from_one and (self.volume is None or (own.length > 1 and other.length == 1)):
                return None
        return False

    @property
    def same_range(self) -> bool:
        a, b = self.a.pages, self.b.pages
        return bool(self.pages and a and b and a.last == b.last)

    @property
    def other_end(self) -> bool:
        """Both give a range, and not the same one."""
        return min(self.a.length, self.b.length) > 1 and not self.same_range

    @property
    def own_first_page(self) -> bool:
        """They start on a page that could hardly be the same by chance."""
        return bool(self.pages and self.a.pages and not self.a.pages.from_one)

    @cached_property
    def abstracts(self) -> bool | None:
        return fields.abstracts(self.a, self.b)

    def agreed(self) -> list[str]:
        agrees = {
            self.identifier: bool(self.identifier),
            "title": self.title is Likeness.SAME,
            "authors": self.authors,
            "year": self.years_apart == 0,
            "journal": self.journal,
            "volume": self.volume,
            "pages": self.pages,
        }
        return [name for name, agreeing in agrees.items() if agreeing]

    def sentence(self, but: str = "") -> str:
        names = self.agreed()
        listed = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
        why = "; ".join(filter(None, [listed and f"same {listed}", _TITLES.get(self.title)]))
        why = f"{why}, but {but}" if why and but else why or but
        return why[:1].upper() + why[1:]
