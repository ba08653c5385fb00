from srdesk.engine.demo import RECORDED_MODEL


def test_the_fresh_demo_opens_on_overview_and_says_what_to_try(user):
    user.click("Try the demo")
    assert user.window.workspace.step == "overview"
    assert "go to Pilot and label a few records" in user.text()


def test_the_finished_demo_says_that_its_answers_were_recorded(user):
    user.click("See a finished demo")
    assert user.window.workspace.step == "overview"
    assert user.session.snapshot.full_text.complete
    assert "synthetic, recorded AI" in user.window.windowTitle()
    assert "its answers were recorded" in user.text()
    user.go("pilot")
    assert "model-labelled" in user.text()
    user.go("records")
    assert RECORDED_MODEL in user.text()


def test_a_real_review_has_no_demo_notice(user, review):
    user.open(review.path, "overview")
    assert "Try it" not in user.text()
