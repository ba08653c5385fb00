import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srdesk.engine.errors import UserError
from srdesk.engine.model import FT, NO_REASON, TA, Code, Config, Protocol, Rescreen, code_keys
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import REVIEW_TYPES, CodeRow, Form, template, with_template
from srdesk.engine.protocols.form_config import check_form, full_text_copy
from srdesk.engine.reports import read_results
from srdesk.engine.screening import choose_setup
from srdesk.engine.screening.teams import merge_packet, write_packet
from srdesk.engine.store import Review
from tests.support.processes import ROOT
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    confirm_protocol,
    decisions,
    person_votes,
    study,
)

PEOPLE = {"A": {"person": "Kim"}, "B": {"person": "Lee"}}


def filled(review_type):
    form = with_template(Form(), review_type)
    criteria = tuple(each.model_copy(update={"text": "Any"}) for each in form.criteria)
    return form.changed(criteria=criteria)


@pytest.mark.parametrize("review_type", REVIEW_TYPES)
def test_full_text_gets_the_codes_that_the_template_holds_back(review_type):
    form, whole = filled(review_type), template(review_type)
    waiting = {each.code for each in whole.elements if each.full_text_only}
    assert waiting.isdisjoint(row.code for row in form.codes)
    assert full_text_copy(form).codes == whole.codes


def test_a_held_back_code_never_takes_the_number_of_a_persons_own():
    form = filled("intervention")
    own = CodeRow(code="E5", short="setting", label="In a hospital")
    later = full_text_copy(form.changed(codes=(own, *form.codes)))
    assert own in later.codes
    assert {"comparator", "outcome"} <= {row.short for row in later.codes}
    assert not [each for each in check_form(later).blockers if each.field == "codes"]


def protocol(stage, names):
    config = Config(exclusion_codes=tuple(Code(code=name, label=name) for name in names))
    return Protocol(
        stage=stage, revision=1, change="first", text="", config=config,
        reviewer_text="", models={}, prompts={},
    )  # fmt: skip


names = st.lists(
    st.sampled_from(["E1", "E2", "X2", "E9", "E10", "E12", "POP", "ANIMAL"]),
    min_size=1,
    unique=True,
)


@given(names, names)
def test_every_code_has_a_digit_of_its_own_that_reordering_leaves_alone(first, later):
    history = [protocol(TA, first), protocol(FT, later)]
    keys = code_keys(history)
    assert len(set(keys.values())) == len(keys) == len({*first, *later})
    assert (keys.get("E9", "9"), keys.get("E10", "0")) == ("9", "0")
    assert code_keys([*history, protocol(TA, first[::-1])]) == keys


def test_a_reason_is_needed_unless_the_team_chooses_otherwise(review):
    add_records(review, [study(1), study(2)])
    confirm_protocol(review, seats=PEOPLE)
    for code in ("", NO_REASON):
        with pytest.raises(UserError, match="needs one of the codes"):
            person_votes(review, "A", {1: code})
    assert confirm_protocol(review, seats=PEOPLE, abstracts_need_reason=False).revision == 1
    person_votes(review, "A", {1: "", 2: ""})
    person_votes(review, "B", {1: "", 2: "E9"})
    assert decisions(review) == {1: NO_REASON, 2: "E9"}
    assert read_results(review, review.ledger(), TA).reason(NO_REASON) == "No reason given"
    with pytest.raises(UserError):
        review.ledger().protocol(TA).checked_code("exclude", NO_REASON)  # as a model's is checked


def test_an_exclusion_without_a_reason_is_sent_back_with_any_code(review):
    add_records(review, [study(1), study(2)])
    config = {"seats": {**PEOPLE, "B": None}, "abstracts_need_reason": False}
    confirm_protocol(review, **config)
    person_votes(review, "A", {1: "", 2: "E3"})
    wider = PROTOCOL_TEXT + "- Children count too."
    confirm_protocol(review, wider, "Wider", Rescreen(codes=frozenset({"E2"})), **config)
    assert decisions(review) == {2: "E3"}


def test_a_packet_without_reasons_comes_back_after_the_team_changed_its_mind(review, tmp_path):
    add_records(review, [study(1)])
    confirm_protocol(review, abstracts_need_reason=False)
    seats = choose_setup(review, "two people", "Kim", "Lee", stage=TA).config.seats
    write_packet(review, "B", tmp_path / "packet.srdesk", Progress())
    with Review.open(tmp_path / "packet.srdesk", "Lee") as packet:
        person_votes(packet, "B", {1: ""})
    confirm_protocol(review, seats=seats)
    merge_packet(review, tmp_path / "packet.srdesk")
    assert review.ledger().outcome(1, TA).b.code == NO_REASON


def test_the_sample_without_reasons_opens_whole(tmp_path):
    sample = ROOT / "tests" / "samples" / "format-2-reasons.srdesk"
    with Review.open(shutil.copyfile(sample, tmp_path / sample.name)) as review:
        assert not review.ledger().protocol(TA).needs_reason
        assert decisions(review) == {1: NO_REASON, 2: "INC"}
