import pytest

from srdesk.engine.ai import Claude, ScreenJob
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review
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
