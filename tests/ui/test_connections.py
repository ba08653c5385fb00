from PySide6.QtWidgets import QComboBox

from srdesk.engine.ai import give_price
from srdesk.engine.model import TA
from srdesk.ui.connections import SeatModels
from srdesk.ui.widgets.dialogs import Dialog
from tests.support.model_server import CHAT_MODEL, KEY, Dropped, chat_models
from tests.support.reviews import decisions, expected_codes, ready_to_screen


def open_connection(user, review, role):
    """Returns the changes that the list of seats will report."""
    user.open(review.path)
    config, changes = review.ledger().protocol(TA).config, []
    seats = SeatModels(user.session, TA, config.models, config.seats)
    seats.changed.connect(lambda *changed: changes.append(changed))
    Dialog(user.window, "Models", "Done", seats).open()
    user.wait()
    user.click(f"Change or test the model of {role}")
    return changes


def press_test(user):
    user.wait(lambda: user.find("Test this connection").isEnabled())
    user.click("Test this connection")


def test_reviewer_b_gets_a_tested_model_of_another_family(user, review, server):
    ready_to_screen(review, 5)
    server.behave("cuts")
    server.context = 1024
    changes = open_connection(user, review, "Reviewer B")
    user.pick("Service", "Ollama")
    user.type("Address", server.url)
    user.click("List its models")
    assert user.find("Model", QComboBox).itemText(0) == CHAT_MODEL
    user.pick("Model", CHAT_MODEL)
    user.wait(lambda: "knows no price" in user.text())
    user.click("Enter its price")
    user.click("This model costs me nothing")
    user.click("Save the price")
    assert server.requests == []
    press_test(user)
    assert "cut the prompt" in user.text()
    server.context = 0
    press_test(user)
    assert "The answer: exclude" in user.text()
    assert user.unreachable_controls() == []
    user.click("Use this model")
    assert "different model families" in user.text()
    ((models, seats),) = changes
    assert (models, seats["B"].endpoint) == ({"B": CHAT_MODEL}, server.url)


def test_a_key_and_its_workspace_are_kept_for_the_run(user, review, server, keychain):
    ready_to_screen(review, 3, seats=server.seats())
    server.behave("needs a workspace")
    changes = open_connection(user, review, "Reviewer A")
    user.type("API key", KEY)
    press_test(user)
    assert "ID of one of its workspaces" in user.text()
    user.type("Workspace ID", "wrkspc_one")
    press_test(user)
    assert "It works" in user.text()
    user.click("Use this model")
    assert "one model family" in user.text()
    assert changes == []
    user.click("Done")
    user.go("screening")
    user.click("Approve")
    assert (decisions(review), list(keychain.secrets.values())) == (expected_codes(3), [KEY])
    assert KEY.encode() not in review.path.read_bytes()


def test_a_missing_batch_is_sent_again_only_on_a_persons_word(user, review, server):
    ready_to_screen(review, 2, seats=server.seats("claude-batch"))
    server.submission_fault, server.listings_behind = lambda: None if server.batches else Dropped, 9
    user.open(review.path, "screening")
    user.find("Spend at most").setValue(1)
    user.approve()
    assert "cannot be found" in user.text()
    user.click("Collect it")
    assert (len(server.batches), decisions(review)) == (1, {})
    user.click("Send it again")
    user.click("Discard it")
    assert (len(server.batches), decisions(review)) == (2, expected_codes(2))


def test_the_approval_says_that_a_cloud_model_is_not_on_this_computer(user, review, server):
    models = chat_models(review) | {"B": "big:120b-cloud"}
    give_price(review, "big:120b-cloud", 0, 0)
    ready_to_screen(review, 2, models=models, seats=server.seats("openai"))
    user.open(review.path, "screening")
    assert "leave this computer, for Ollama's cloud" in user.text()
