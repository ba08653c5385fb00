"""The digit that gives each exclusion code."""

import re
from collections.abc import Sequence

from srdesk.engine.model.protocol import Protocol

_DIGITS = "1234567890"
_NUMBERED = re.compile(r"\D*(10|[1-9])")


def code_keys(protocols: Sequence[Protocol]) -> dict[str, str]:
    """By code. It is the same at both stages and after an amendment, while digits last.

    E3 has 3 and E10 has 0. Other codes get the free digits, in the order of their first use.
    `protocols` are all that were confirmed, oldest first.
    """
    in_force = {each.stage: each for each in protocols}.values()
    used = {code.code for each in in_force for code in each.codes}
    codes = [*dict.fromkeys(code.code for each in protocols for code in each.codes)]
    if len(codes) > len(_DIGITS):
        codes = [code for code in codes if code in used]
    by_digit: dict[str, str] = {}
    for code in filter(used.__contains__, codes):
        if number := _NUMBERED.fullmatch(code):
            by_digit.setdefault(number[1][-1], code)
    free = [digit for digit in _DIGITS if digit not in by_digit]
    others = [code for code in codes if code not in by_digit.values()]
    by_digit.update(zip(free, others, strict=False))
    return {code: digit for digit, code in by_digit.items() if code in used}
