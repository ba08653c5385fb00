"""A citation reduced to what databases agree on, however each of them spells it."""

import hashlib
import html
import re
import unicodedata
from functools import cached_property

from srdesk.engine.model import Citation
from srdesk.engine.records.dedup.page_numbers import is_article_number, parse_pages
from srdesk.engine.records.values import TRIAL_REGISTRATION

# More than this adds time and memory, but no evidence.
_MOST_CHARACTERS = 1000
_MOST_AUTHORS = 12
_NAME_LETTERS = 5
_LONGEST_ABSTRACT_PAGES = 2
_WHOLE_BOOK_PAGES = 150

_TAG = re.compile(r"</?[a-z]{1,8}(?::[a-z]+)?/?>")
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"[0-9]{1,9}")
_ACCENT = re.compile("[\u0300-\u036f]")
_SPELT_OUT = str.maketrans(
    {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa"}
    | {"μ": "mu", "ω": "omega", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)
_BRITISH = (("ae", "e"), ("oe", "e"), ("our", "or"), ("iz", "is"), ("yz", "ys"))
FILLERS = frozenset(
    ["a", "an", "and", "at", "by", "for", "in", "of", "on", "the", "to", "de", "der", "et", "und"]
)
_PARTICLES = frozenset(["al", "da", "de", "del", "der", "di", "el", "jr", "la", "van", "von"])

# What indexers append: "[Review] [20 refs]", "[Erratum appears in ...]", "(Structured abstract)".
_INDEXER_NOTE = re.compile(
    r"\[(?:erratum appears|erratum in|retraction in|retracted|comment in|see comment|reprint"
    r"|republished|published erratum|corrected|article in|in \w+\]|review\]|[0-9]+ refs\]).*"
    r"|\((?:structured|provisional) abstract\)|\((?:review|brief record)\)\W*$"
    r"|\(retracted article.*|^retracted(?: article)?:"
)
_BRACKETED_END = re.compile(r"(?<=\S)\s*\[([^\[\]]*)\]\W*$")
# Notices about a paper carry its title, and often its authors too.
_ERRATUM = re.compile(
    r"^\W*(?:(?:author|publisher)\W*s? )?(?:(?:errat|corrigend|addend)[aum]+|retraction(?: not\w+)?"
    r"|expression of concern|corrections?(?= ?(?:to\b|for\b|[^\w ]|$)))\b(?: (?:to|for)\b)?"
    r"|[^\w ] ?(?:erratum|corrigendum|correction|addendum|retraction)\W*$"
    # The paper that is corrected, as Web of Science and as Embase cite it.
    r"|\(vol\.? [0-9]+, pg.*|\([^()]+\((?:19|20)[0-9]{2}\),? \(?[0-9].*"
)
_REPLY = re.compile(
    r"^\W*(?:re:|(?:the )?(?:authors?\W*s? |in )?(?:repl(?:y|ies)\b|response ?(?:to\b|:))"
    r"|(?:editorial |invited )?comment(?:s|ary)? ?(?:on\b|to\b|:)|letter (?:to|by|regarding)\b)"
    r"|\b(?:reply|replies|respond)\W*$|[^\w ] ?(?:authors?\W*s? )?(?:response|comment(?:ary)?)\W*$"
)
CORRECTION = "a correction"
_ERRATUM_TYPE = re.compile(r"erratum|\bcorrection\b|retraction (?:of|notice)")
_MEETING_TYPE = re.compile(r"(?:conference|meeting|congress) abstract|\babst\b|poster")
_OTHER_FORM = re.compile(r"\b(?:phd|masters)?thes(?:[ie]s)?\b|dissertation|preprint|rxiv")
_MEETING_ISSUE = re.compile(r"\. ?conference\b|meeting ?a")
_MEETING = re.compile(r"conference|congress|meeting|symposium|workshop")
_SUPPLEMENT = re.compile(r"sup|\bs ?[0-9]")
# The heading of a meeting's whole section, which stands above many studies however long it is.
_OF_A_MEETING = (
    r"(?:e ?posters?|posters?|oral|free|plenary|meeting|conference|congress|symposium|scientific"
    r"|selected|accepted|annual|session|late breaking|book of|[0-9]+\w*) "
)
_COLLECTION = re.compile(
    rf"^(?!.* (?:in|on) ).*\b{_OF_A_MEETING}(?:abstracts|posters|presentations|communications)$"
    rf"|^(?:{_OF_A_MEETING})*(?:abstracts|posters|proceedings) (?:of|from|for|presented)\b"
    r"|^(?:poster|oral|abstract|plenary) (?:abstracts?|sessions?|presentations|communications)\b"
)
_ENGLISH_WORDS = frozenset(["and", "by", "for", "from", "of", "the", "to", "with"])
_OTHER_WORDS = re.compile(
    r"\b(?:und|der|die|das|des|bei|mit|von|zur?|im|eine[mnrs]?|de|du|la|les?|et|en|chez|dans|une?"
    r"|del|los|las|con|por|para|da|dos?|em|com|di|della|nei|nel|van|een|het|bij|och|og|hos|ve|w)\b"
)
_NOBODY = re.compile(r"anonym|no authors?\b|^et al|^others$|^unknown$|^n/?a$")
_JOURNAL_GLOSS = re.compile(r"\. ?conference\b.*| [=:] .*|[(\[].*")
_REGISTRATION = re.compile(
    r"\b(?:nct|isrctn|actrn|chictr|drks|irct|umin|euctr|pactr|tctr|kct|ctri)"
    r"[a-z/-]{0,6}[0-9][0-9/-]{5,}[0-9]"
)
_COCHRANE_REVIEW = re.compile(r"\b(?:cd|mr)[0-9]{6}\b")


def words(text: str) -> list[str]:
    """Of text that is already case-folded: no accents or punctuation, Greek letters spelt out."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_SPELT_OUT)
    return _WORD.findall(text)


def fingerprint(content: object) -> bytes:
    """Equal for rows that differ in nothing but letter case."""
    return hashlib.blake2b(repr(content).casefold().encode(), digest_size=16).digest()


def _plain(text: str) -> str:
    return _TAG.sub("", html.unescape(text[:_MOST_CHARACTERS]).casefold())


def _title_words(title: str) -> tuple[str, ...]:
    spelt = " ".join(words(title.replace("&", " and ").replace("+", " plus ")))
    for british, american in _BRITISH:
        spelt = spelt.replace(british, american)
    return tuple(spelt.split())


def _title_versions(title: str) -> list[tuple[str, ...]]:
    """Title [Original title] is also known by either half, and Title. [German] by the first."""
    versions = [title]
    if bracketed := _BRACKETED_END.search(title):
        inside = bracketed[1]
        if len(inside.split()) > 3:
            versions = [title[: bracketed.start()], inside, title]
        elif inside.isalpha() and len(inside) > 4:
            versions = [title[: bracketed.start()], title]
    return [found for version in versions if (found := _title_words(version))]


def _family_word(author: str) -> str:
    return max(words(author.partition(",")[0]), key=len, default="")


def _name_keys(author: str) -> frozenset[str]:
    """Two spellings of a name share one of these, however it was split or turned round."""
    family, _, given = author.partition(",")
    parts, forenames = [word for word in words(family) if len(word) > 1], words(given)
    keys = {*parts, "".join(parts)}
    if parts and forenames:
        keys.add(f"{parts[-1]} {forenames[0][0]}")
        if len(forenames[0]) > 1:
            keys.add(f"{forenames[0]} {parts[0][0]}")  # "Andrea, C." is "Carignani, Andrea"
        if parts[-1] in _PARTICLES:
            keys.add(forenames[0])  # "del, Pino M"
    # Accents get lost or spelt out, and the ends of long names mistyped.
    keys.update(re.sub("(?<=[aou])e", "", part)[:_NAME_LETTERS] for part in parts)
    return frozenset(keys - _PARTICLES - {""})


class Profile:
    """What is compared of one row. Most rows meet no candidate, so the rest is worked out late."""

    def __init__(self, citation: Citation) -> None:
        self.year, self.doi, self.pmid = citation.year, citation.doi, citation.pmid
        whole_title = _INDEXER_NOTE.sub("", _plain(citation.title)).strip()
        self._title, self._erratum_marks = _ERRATUM.subn("", whole_title)
        self._title = self._title or whole_title
        self._authors = citation.authors[:_MOST_AUTHORS]
        self._abstract = citation.abstract[:_MOST_CHARACTERS]
        self._types = " ".join(citation.types).casefold()
        self._language = citation.language
        self._journal = _plain(citation.journal)
        self._volume, self._issue = _plain(citation.volume), _plain(citation.issue)
        self.titles = ["".join(version) for version in _title_versions(self._title)]
        self.title = self.titles[0] if self.titles else ""
        pages = _plain(citation.pages)
        if not pages and is_article_number(self._issue):
            pages, self._issue = self._issue, ""
        # A register's rows give the trial's number in place of pages.
        trial = pages if TRIAL_REGISTRATION.casefold() in self._types and len(pages) > 5 else ""
        self.pages = None if trial else parse_pages(pages)
        volume = _NUMBER.search(self._volume)
        # Some databases give the year where a journal has no volumes.
        self.volume = int(volume[0]) if volume and int(volume[0]) != self.year else None
        first_author, second_author, *_ = *map(_plain, self._authors[:2]), "", ""
        self.first_author, self.second_author = map(_family_word, (first_author, second_author))
        entry = _REGISTRATION.search(
            trial or f"{self._journal} {first_author} {_plain(citation.url)}"
        )
        self.identifiers = (self.doi, self.pmid, entry[0] if entry else "")
        self.trial_number = trial
        review = _COCHRANE_REVIEW.search(f"{self.doi} {pages} {self._issue}")
        self.cochrane_number = review[0] if review else ""

    @cached_property
    def title_words(self) -> list[tuple[str, ...]]:
        return _title_versions(self._title)

    @cached_property
    def collection(self) -> bool:
        """Titled "Poster abstracts" or the like."""
        return bool(_COLLECTION.search(" ".join(words(self._title))))

    @cached_property
    def foreign_title(self) -> bool:
        """Not in English, by its script or its small words."""
        found = words(self._title)
        if 2 * sum(len(word) for word in found if not word.isascii()) > sum(map(len, found)):
            return True
        accented = any(letter.isalpha() and "\xbf" < letter < "\u0250" for letter in self._title)
        return _ENGLISH_WORDS.isdisjoint(found) and (
            accented or bool(_OTHER_WORDS.search(" ".join(found)))
        )

    @property
    def translated_title(self) -> bool:
        """An indexer's English for a paper in another language. PubMed puts it in brackets."""
        marked = self._title.startswith("[") and self._title.rstrip(". ").endswith("]")
        other_language = bool(self._language) and "English" not in self._language
        return (marked or other_language) and not self.foreign_title

    @property
    def cochrane_review(self) -> bool:
        return bool(self.cochrane_number) or "cochrane database" in self._journal

    @cached_property
    def notice(self) -> str:
        """What this is, if it is a notice about another publication."""
        if self._erratum_marks or _ERRATUM_TYPE.search(self._types):
            return CORRECTION
        return "a comment or reply" if _REPLY.search(self._title) else ""

    @property
    def length(self) -> int:
        return self.pages.length if self.pages else 0

    @property
    def full_paper(self) -> bool:
        """Too long to share its first page with a similar publication."""
        if self.meeting_abstract or not self.pages:
            return False
        return self.length > _LONGEST_ABSTRACT_PAGES or self.pages.article_number

    @cached_property
    def meeting_abstract(self) -> bool:
        """Marked as one, or in a supplement and either short or cited by the whole book's pages."""
        place = f"{self._volume} {self._issue}"
        if _MEETING_TYPE.search(self._types) or _MEETING_ISSUE.search(f"{self._journal} {place}"):
            return True
        as_long_as_a_paper = _LONGEST_ABSTRACT_PAGES < self.length < _WHOLE_BOOK_PAGES
        return bool(self.length) and not as_long_as_a_paper and self.in_supplement

    @property
    def in_supplement(self) -> bool:
        lettered = self.pages is not None and self.pages.section in ("s", "a")
        return lettered or bool(_SUPPLEMENT.search(f"{self._volume} {self._issue}"))

    @property
    def own_pages(self) -> bool:
        """In a supplement, a range of any length may be that of a session or of the whole book."""
        return self.full_paper and not self.in_supplement

    @property
    def in_proceedings(self) -> bool:
        return bool(_MEETING.search(" ".join(self.journal)))

    @property
    def thesis_or_preprint(self) -> bool:
        return bool(_OTHER_FORM.search(f"{self._types} {self._journal}"))

    @cached_property
    def authors(self) -> list[frozenset[str]]:
        named = (name for name in map(_plain, self._authors) if not _NOBODY.search(name))
        return [keys for keys in map(_name_keys, named) if keys]

    @cached_property
    def journal(self) -> tuple[str, ...]:
        name = words(_JOURNAL_GLOSS.sub("", self._journal))
        return tuple(word for word in name if word not in FILLERS and not word[0].isdigit())

    @cached_property
    def issue(self) -> frozenset[int]:
        """Ahead of print, publishers give issue 0."""
        return frozenset(map(int, _NUMBER.findall(self._issue))) - {0}

    def abstract_words(self) -> set[str]:
        return set(words(_plain(self._abstract)))
