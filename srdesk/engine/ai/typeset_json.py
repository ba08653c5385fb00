"""JSON as a chat window shows it: with curly quotation marks and no-break spaces."""

import re

_MARK = '["“”„‟]'
_KEY = rf"{_MARK}\w+{_MARK}\s*:"
# A string's own quotation marks look the same, so its end is known by what follows.
_STRING = re.compile(
    rf"(?P<key>[{{,]\s*){_MARK}(\w+){_MARK}(?=\s*:)"
    rf"|(?P<value>:\s*){_MARK}(.*?)(?:{_MARK}(?=\s*(?:,\s*{_KEY}|\}}))|$)"
    rf"|(?P<item>[\[,]\s*){_MARK}(.*?)(?:{_MARK}(?=\s*(?:,\s*{_MARK}|\]))|$)",
    re.MULTILINE,
)


def as_typed(text: str) -> str:
    def straight(found: re.Match[str]) -> str:
        before, inside = (part for part in found.groups() if part is not None)
        closed = len(found[0]) == len(before) + len(inside) + 2
        inside = re.sub(rf'\\\\|\\{_MARK}|"', lambda m: m[0] if m[0] == "\\\\" else '\\"', inside)
        return f'{before}"{inside}"' if closed else found[0]

    return _STRING.sub(straight, re.sub("[\u00a0\u2007\u202f]", " ", text))
