"""Quality figures in plain words."""

from math import floor

from srdesk.engine.model import counted
from srdesk.engine.quality.pilot import Origin, Pilot
from srdesk.engine.quality.verification import Bound

_PLAIN_COUNTS: dict[Origin, str] = {
    "seed": "seed studies",
    "chosen": "records picked as likely",
    "tuning": "records used to tune the protocol",
}


def sensitivity_sentences(pilot: Pilot) -> list[str]:
    random = pilot.sensitivity("random")
    if random.lower_limit is None:
        said = [
            "No fresh, randomly drawn record was eligible, so this pilot cannot estimate how many "
            "eligible studies the AI keeps."
        ]
    else:
        said = [
            f"The AI kept {random.found} of {counted(random.of, 'eligible record')} drawn at "
            f"random. With 95% confidence, it keeps at least {floor(random.lower_limit * 100)}% "
            "of the eligible studies in the search. A larger sample would narrow this."
        ]
    counts = [
        f"{each.found} of {each.of} eligible {name}"
        for origin, name in _PLAIN_COUNTS.items()
        if (each := pilot.sensitivity(origin)).of
    ]
    lead = "It" if random.lower_limit is None else "Not part of that limit: it"
    return said + [f"{lead} kept {'; '.join(counts)}."] * bool(counts)


def bound_sentence(bound: Bound) -> str:
    if not bound.exclusions:
        return "People had read every exclusion already, so there was none to sample."
    read = f"People read {bound.sample:,} of {counted(bound.exclusions, 'unread exclusion')}"
    found = f"{read} and found {bound.found or 'none'} eligible."
    if bound.sample == bound.exclusions:
        return f"{found} None is left unread."
    hidden, rest = counted(bound.still_hidden, "eligible record"), bound.exclusions - bound.sample
    return f"{found} With 95% confidence, the other {rest:,} contain at most {hidden}."
