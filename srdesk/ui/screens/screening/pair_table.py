"""How well each two people agree."""

from collections.abc import Mapping

from srdesk.engine.model import percent
from srdesk.engine.quality import Agreement
from srdesk.ui.widgets.table import Column, Table

_Pair = tuple[tuple[str, str], Agreement]


def _two_decimals(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


class PairTable(Table[_Pair]):
    def __init__(self) -> None:
        super().__init__(
            "Agreement of each pair",
            (
                Column("Pair", lambda row: " and ".join(row[0])),
                Column("Records", lambda row: row[1].n, 7, right=True),
                Column("Agreed", lambda row: percent(row[1].observed or 0), 6, right=True),
                Column("Kappa", lambda row: _two_decimals(row[1].kappa), 6, right=True),
                Column("PABAK", lambda row: _two_decimals(row[1].pabak), 6, right=True),
            ),
        )

    def show_pairs(self, pairs: Mapping[tuple[str, str], Agreement]) -> None:
        self.set_rows([*pairs.items()])
        self.fit_rows(10)
