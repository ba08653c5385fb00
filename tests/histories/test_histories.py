"""Random histories of every action. For a long run: `HISTORIES=1000 pytest -s tests/histories`."""

import os

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.histories.close_calls import CloseCallHistory
from tests.histories.history import DONE, History
from tests.histories.lookups import Lookups, stock
from tests.histories.reasons import ReasonsHistory
from tests.histories.rounds import RoundsHistory, UpdatesFromTheStart
from tests.histories.teams import TeamHistory, TeamsFromTheStart

HISTORIES = int(os.environ.get("HISTORIES", "20"))
SEED = int(os.environ.get("HISTORIES_SEED", "2026"))
# Shrinking a failure takes minutes, so it is asked for.
PHASES = (Phase.generate, Phase.shrink) if "HISTORIES_SHRINK" in os.environ else (Phase.generate,)


class AnyHistory(ReasonsHistory, TeamHistory, CloseCallHistory, RoundsHistory, Lookups, History):
    """A feature's own rules come in as a further base class."""


def run(machine, histories):
    chosen = settings(
        max_examples=histories,
        stateful_step_count=60,
        phases=PHASES,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(machine), settings=chosen)
    print(f"{DONE.total():,} actions changed a review: {dict(DONE)}")


def test_no_history_loses_a_study_or_a_vote(services):
    stock(services)
    run(AnyHistory, HISTORIES)
    assert len(+DONE) >= 20


def test_no_history_of_a_team_loses_or_doubles_a_vote():
    run(TeamsFromTheStart, max(3, HISTORIES // 6))
    assert DONE["reply returned"] >= 3


def test_every_round_adds_up_and_a_closed_one_stays_as_it_was():
    run(UpdatesFromTheStart, max(2, HISTORIES // 4))
    assert DONE["update"] >= 2 and DONE["previous version"]
