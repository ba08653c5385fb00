"""Agreement and sensitivity, shown alike wherever they stand."""

from srdesk.engine.model import percent
from srdesk.engine.quality import Agreement, Sensitivity
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card
from srdesk.ui.widgets.results import EXPLANATIONS, Statistic, TwoByTwo

_ONE_MODEL = "Both reviewers are the same model, so high agreement proves little."


def statistic(name: str, value: str, explanation: str = "") -> Statistic:
    made = Statistic(name, explanation)
    made.set(value)
    return made


def share_statistic(name: str, share: Sensitivity, explanation: str) -> Statistic:
    """The explanation has a place for "9 of 11"."""
    value = percent(share.found / share.of) if share.of else "–"
    return statistic(name, value, explanation.format(f"{share.found:,} of {share.of:,}"))


def agreement_table(
    agreement: Agreement, first: str, second: str, yes: str = "advance", no: str = "exclude"
) -> Card:
    table = TwoByTwo()
    table.set_names(first, second, yes, no)
    table.show_counts(
        agreement.both_advance,
        agreement.only_a_advances,
        agreement.only_b_advances,
        agreement.both_exclude,
    )
    return Card("", table)


def agreement_figures(agreement: Agreement, one_model: bool) -> list[kit.Item]:
    observed, kappa, pabak = agreement.observed, agreement.kappa, agreement.pabak
    about_kappa = EXPLANATIONS["Kappa"] + f" {_ONE_MODEL}" * one_model
    return [
        (statistic("Agreement", "–" if observed is None else percent(observed)), 2),
        (statistic("Kappa", "Undefined" if kappa is None else f"{kappa:.2f}", about_kappa), 3),
        (statistic("PABAK", "–" if pabak is None else f"{pabak:.2f}"), 2),
    ]
