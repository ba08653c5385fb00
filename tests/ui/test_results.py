from srdesk.ui.widgets import kit
from srdesk.ui.widgets.results import Bar, Bars, Fold, TwoByTwo


def test_each_cell_of_the_table_says_who_said_what(themed_app):
    table = TwoByTwo("Ana", "Ben")
    table.show_counts(both=5, only_first=2, only_second=0, neither=1200)
    assert {cell.accessibleDescription(): cell.text() for cell in table.cells} == {
        "Ana: advance, Ben: advance": "5",
        "Ana: advance, Ben: exclude": "2",
        "Ana: exclude, Ben: advance": "0",
        "Ana: exclude, Ben: exclude": "1,200",
    }


def test_bars_can_be_read_aloud_and_drawn_with_nothing_counted(themed_app):
    bars = Bars("Reasons")
    assert bars.sizeHint().height() == 0
    bars.show_bars([Bar("Population", 0), Bar("Ana", 0, 40)])
    assert bars.accessibleDescription() == "Population: 0\nAna: 0 of 40"
    assert not bars.grab().isNull()


def test_a_fold_hides_its_details_until_clicked(themed_app):
    details = kit.label("Details")
    fold = Fold("More", details)
    assert not details.isVisibleTo(fold)
    fold.heading.click()
    assert details.isVisibleTo(fold)
