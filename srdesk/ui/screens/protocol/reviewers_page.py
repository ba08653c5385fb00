"""Who the AI reviewers are told to be, and what follows from the reviewers' votes."""

from srdesk.engine.model import SMALLEST_RECHECK
from srdesk.engine.protocols import Form
from srdesk.ui.screens.protocol.binding import Binding, number_box
from srdesk.ui.widgets import kit

_CONFLICTS = (("The adjudicator decides", "adjudicate"), ("The record advances", "liberal"))
_QC = (("The record advances", "advance"), ("It is flagged for a person to decide", "flag"))


def personas(form: Binding[Form]) -> list[kit.Item]:
    return [
        kit.field("Reviewer A, a content expert", form.text("persona_a", "Persona A", lines=4)),
        kit.field("Reviewer B, a methodologist", form.text("persona_b", "Persona B", lines=4)),
        kit.label("The models themselves are chosen in Review settings.", "muted"),
    ]


def policies(form: Binding[Form]) -> list[kit.Item]:
    sample = number_box(
        "Random exclusions to recheck", SMALLEST_RECHECK, 10**6, form.value.qc_sample
    )
    sample.valueChanged.connect(lambda size: form.set(qc_sample=size))
    stated = form.value.expected_unclear_percent
    unclear = number_box(
        "Percentage that you expect to be unclear", -1, 100, -1 if stated is None else stated
    )
    unclear.setSuffix("%")
    unclear.setSpecialValueText("As in my labels")
    unclear.valueChanged.connect(lambda n: form.set(expected_unclear_percent=None if n < 0 else n))
    disagree, found = "When A and B disagree", "When the recheck advances an exclusion"
    return [
        kit.row(
            (kit.field(disagree, form.choice("conflict_policy", disagree, _CONFLICTS)), 1),
            (kit.field(found, form.choice("qc_policy", found, _QC)), 1),
        ),
        kit.row(
            *(
                (
                    kit.column(
                        kit.label(box.accessibleName(), "strong"), kit.row(box, kit.STRETCH), gap=3
                    ),
                    1,
                )
                for box in (sample, unclear)
            )
        ),
    ]
