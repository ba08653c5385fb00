from datetime import timedelta

import pytest

from srdesk.engine.ai import Claude, ScreenJob
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review, read_spending
from tests.support.model_server import Dropped, Error, run_approved
from tests.support.reviews import decisions, expected_codes, ready_to_screen


def by_batch(review, server, **options):
    return run_approved(review, ScreenJob(), server, provider="claude-batch", **options)


def assert_all_asked_once(review, server, count):
    asked = [(each.role, name) for each in server.requests for name in each.records]
    assert len(asked) == len(set(asked))
    assert decisions(review) == expected_codes(count)


def test_a_batch_is_booked_at_half_price(review, server):
    ready_to_screen(review, 50)
    assert by_batch(review, server).spent_usd == pytest.approx(server.billed)
    assert_all_asked_once(review, server, 50)


def test_waves_fit_what_is_left(review, server):
    ready_to_screen(review, 200)
    assert by_batch(review, server, cap=0.35).stop == "done"
    assert len(server.batches) > 2
    assert server.billed <= 0.35


def test_it_is_collected_when_the_review_is_next_opened(review, server):
    def leave():
        progress.stop_requested.set()

    ready_to_screen(review, 50)
    progress, server.batches_end, server.submission_fault = Progress(), False, leave
    assert "stays with the provider" in by_batch(review, server, progress=progress).message
    assert decisions(review) == {}
    server.batches_end = True
    with Review.open(review.path) as reopened:
        by_batch(reopened, server)
    assert_all_asked_once(review, server, 50)


def test_a_submission_whose_answer_is_lost_is_not_repeated(review, server):
    ready_to_screen(review, 50)
    server.submission_fault = lambda: None if server.batches else Dropped
    by_batch(review, server)
    by_batch(review, server)
    assert_all_asked_once(review, server, 50)


@pytest.mark.parametrize("submitted", [True, False])
def test_a_crash_around_submission_submits_once(review, server, monkeypatch, submitted):
    def crash(self, requests):
        if submitted:
            submit(self, requests)
        raise SystemExit

    ready_to_screen(review, 50)
    submit = Claude.submit
    with monkeypatch.context() as patched, pytest.raises(SystemExit):
        patched.setattr(Claude, "submit", crash)
        by_batch(review, server)
    assert by_batch(review, server).stop == ("done" if submitted else "batch not found")
    by_batch(review, server, resend=True)
    assert_all_asked_once(review, server, 50)


@pytest.mark.parametrize("fault", [Error(500), Dropped, "refusal"])
def test_a_failed_request_of_a_batch_is_asked_again(review, server, fault):
    ready_to_screen(review, 50)
    server.fault = lambda _: fault if len(server.requests) == 1 else None
    by_batch(review, server)
    assert decisions(review) == expected_codes(50)


def assert_booked_and_not_sent_again(review, server, ended):
    assert (ended.stop, len(server.batches), decisions(review)) == ("batch not found", 1, {})
    assert read_spending(review).unconfirmed_usd >= server.billed > 0


def test_a_batch_of_another_workspace_waits_for_the_right_one(review, server):
    ready_to_screen(review, 30)
    progress, server.batches_end = Progress(), False
    server.submission_fault = progress.stop_requested.set
    by_batch(review, server, progress=progress, typed_workspace="wrkspc_one")
    server.batches_end = True
    ended = by_batch(review, server, typed_workspace="wrkspc_two")
    assert_booked_and_not_sent_again(review, server, ended)
    assert "msgbatch_0" in ended.message
    by_batch(review, server, typed_workspace="wrkspc_one")
    assert_all_asked_once(review, server, 30)
    assert read_spending(review)[1:] == (pytest.approx(server.billed), 0)


def test_an_ended_batch_without_results_is_collected_once_it_has_them(review, server):
    ready_to_screen(review, 30)
    server.behave("withholds results")
    assert_booked_and_not_sent_again(review, server, by_batch(review, server))
    server.behave()
    by_batch(review, server)
    assert_all_asked_once(review, server, 30)


def test_a_batch_that_is_listed_late_is_waited_for(review, server, monkeypatch):
    monkeypatch.setattr("srdesk.engine.ai.runs.batched.TIME_TO_APPEAR", timedelta(seconds=30))
    ready_to_screen(review, 30)
    server.submission_fault, server.listings_behind = lambda: None if server.batches else Dropped, 3
    assert by_batch(review, server).stop == "done"
    assert_all_asked_once(review, server, 30)


def test_a_batch_that_a_person_gives_up_stays_booked(review, server):
    ready_to_screen(review, 30)
    server.submission_fault, server.listings_behind = lambda: None if server.batches else Dropped, 9
    assert_booked_and_not_sent_again(review, server, by_batch(review, server))
    booked = read_spending(review).unconfirmed_usd
    assert by_batch(review, server, resend=True).stop == "done"
    spending = read_spending(review)
    assert spending.usd < server.billed <= spending.usd + booked
    assert spending.unconfirmed_usd == booked


def test_waiting_for_a_batch_shows_the_time_rather_than_a_share(review, server):
    def heard(step, done, total):
        if "with the provider" in step:
            shown.append((total, "0 minutes" in step))
            server.batches_end = True

    ready_to_screen(review, 2)
    shown, server.batches_end = [], False
    by_batch(review, server, progress=Progress(heard))
    assert shown == [(0, True)]
