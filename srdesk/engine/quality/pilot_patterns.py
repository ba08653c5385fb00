"""Regularities in a pilot that usually point at the protocol's wording."""

from collections import Counter

from srdesk.engine.model import counted
from srdesk.engine.quality.pilot import Pilot

# Below these counts, a lopsided share is as likely to be chance.
_FEWEST_CONFLICTS = 4
_FEWEST_EXCLUSIONS = 30
_FEWEST_UNCLEAR = 8
_CLUSTER_SHARE = 0.6
_TAKES_EVERYTHING = 0.9
_FAR_ABOVE = 2


def find_patterns(pilot: Pilot) -> list[str]:
    return [*_clustered_conflicts(pilot), *_lopsided_codes(pilot), *_much_unclear(pilot)]


def _clustered_conflicts(pilot: Pilot) -> list[str]:
    codes = Counter(
        vote.code
        for row in pilot.conflicts
        for vote in (row.models.a, row.models.b)
        if vote and not vote.advances
    )
    return [
        f"{count} of the {codes.total()} conflicts are about {pilot.protocol.code_name(code)}. "
        "The reviewers read that criterion differently: define what counts and what does not."
        for code, count in codes.most_common(1)
        if codes.total() >= _FEWEST_CONFLICTS and count >= _CLUSTER_SHARE * codes.total()
    ]


def _lopsided_codes(pilot: Pilot) -> list[str]:
    protocol = pilot.protocol
    used = {code.code: pilot.codes[code.code] for code in protocol.codes}
    exclusions = sum(used.values())
    if exclusions < _FEWEST_EXCLUSIONS or len(used) < 2:
        return []
    found = [
        f"{protocol.code_name(code)} takes {count} of the {exclusions} exclusions. Check that it "
        "is not so broad that it hides the other reasons."
        for code, count in used.items()
        if count >= _TAKES_EVERYTHING * exclusions
    ]
    # The last code is the catch-all, and ought to be rare.
    if unused := [protocol.code_name(code) for code in list(used)[:-1] if not used[code]]:
        found.append(
            f"No exclusion used {', '.join(unused)}. "
            "An earlier code may cover it, or an abstract may not be able to show it."
        )
    return found


def _much_unclear(pilot: Pilot) -> list[str]:
    """What the team expects is what it stated, or else what its own labels show."""
    unclear, compared = pilot.codes["UNC"], len(pilot.compared)
    stated = pilot.protocol.config.expected_unclear_percent
    by_people = sum(row.label.label == "unclear" for row in pilot.compared if row.label)
    expected = by_people if stated is None else stated * compared / 100
    if unclear < _FEWEST_UNCLEAR or unclear <= _FAR_ABOVE * expected:
        return []
    against = f"people marked {by_people}" if stated is None else f"you expected {stated}%"
    return [
        f"The AI marked {counted(unclear, 'record')} unclear ({unclear / compared:.0%}), where "
        f"{against}. Each means one more full text to read: clarify the core criteria and the "
        "definitions."
    ]
