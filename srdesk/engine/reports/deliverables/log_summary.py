"""The first sheet of the screening log."""

from collections import Counter

from openpyxl import Workbook

from srdesk import __version__
from srdesk.engine.model import FT, TA, percent
from srdesk.engine.quality import between_reviewers, later_changes
from srdesk.engine.reports.count_table import count_table
from srdesk.engine.reports.deliverables.worksheets import Sheet, Styled
from srdesk.engine.reports.results import Results
from srdesk.engine.reports.wording import settlement
from srdesk.engine.screening import agreement_by_pair, read_workloads

_BY_PEOPLE = (
    "An exclusion counts as by people if a person cast, confirmed or checked it. Where the column "
    "“Decided by” names only the AI, “Same vote by a person” names that person."
)


def write_summary(book: Workbook, results: Results) -> None:
    sheet = Sheet(book, "Summary", (78, 14))
    sheet.add_tall(Styled(results.title, "title"))
    stage = results.stage.noun.capitalize()
    sheet.add([f"{stage} screening log, srdesk {__version__}, {results.made_at:%Y-%m-%d %H:%M}"])
    if results.notice:
        sheet.add_tall(Styled(results.notice, "warning"))

    def section(name: str, unit: str) -> None:
        sheet.add()
        sheet.add_tall(Styled(name, "heading"), Styled(unit, "heading"))

    of_round = f" of the update “{results.rounds.current.name}”" * results.rounds.is_update
    of_all = ", all rounds" * results.rounds.is_update
    sheet.add(
        ["On the other sheets, the + above the columns, at the right, opens every vote and field."]
    )
    section(f"PRISMA counts{of_round}", "Provisional" if results.missing else "n")
    for row in count_table(results):
        sheet.add_tall(Styled("     " * row.depth + row.label, "wrapped"), row.number)

    if results.also_by_ai(results.stage, results.tally):
        sheet.add_tall(Styled(_BY_PEOPLE, "wrapped"))

    agreement = results.agreement
    if agreement.n:
        section(f"Agreement of reviewers A and B{of_all} (agreement is not accuracy)", "")
        positive, negative = ("advanced", "excluded")
        if results.stage is FT:
            positive, negative = ("included", "excluded or found it unclear")
        for label, figure in (
            ("Records with both votes", agreement.n),
            (f"Both {positive}", agreement.both_advance),
            (f"Only A {positive}", agreement.only_a_advances),
            (f"Only B {positive}", agreement.only_b_advances),
            (f"Both {negative}", agreement.both_exclude),
            ("Observed agreement", agreement.observed),
            ("Cohen's kappa", agreement.kappa),
            ("PABAK", agreement.pabak),
        ):
            sheet.add([label, "undefined" if figure is None else round(figure, 3)])
        if changes := later_changes(map(results.outcome, results.fates)):
            sheet.add_tall(Styled(changes, "wrapped"))

    if results.rounds.is_update and agreement.n:
        new = filter(results.rounds.is_new, results.fates)
        if (own := between_reviewers(map(results.outcome, new))).n:
            section("Agreement in this update alone, as the methods text gives it", "")
            for label, figure in (
                ("New records with both votes", own.n),
                ("Observed agreement on new records", own.observed),
                ("Cohen's kappa on new records", own.kappa),
                ("PABAK on new records", own.pabak),
            ):
                sheet.add([label, "undefined" if figure is None else round(figure, 3)])

    if workloads := [each for each in read_workloads(results.status) if each.voted]:
        section(f"Who screened{of_all}", "Votes")
        for each in workloads:
            sheet.add([each.name, each.voted])
    if len(pairs := agreement_by_pair(results.status)) > 1:
        section(f"Agreement of each pair{of_all}", "Cohen's kappa")
        for (one, other), found in pairs.items():
            agreed = f"{one} and {other}: {percent(found.observed or 0)} of {found.n:,}"
            sheet.add([agreed, "undefined" if found.kappa is None else round(found.kappa, 3)])
    if ways := Counter(filter(None, map(settlement, map(results.outcome, results.fates)))):
        section(f"How conflicts were settled{of_all}", "n")
        for way, number in ways.most_common():
            sheet.add([f"By {way}", number])
    recheck = results.screening.recheck
    if results.stage is TA and recheck.drawn:
        section(f"QC recheck of exclusions{of_all}", "n")
        for name, group in (("Random sample", recheck.random), ("Near misses", recheck.near_miss)):
            sheet.add([f"{name}: drawn", len(group.records)])
            sheet.add([f"{name}: rechecked", group.rechecked])
            sheet.add([f"{name}: advanced by the QC reviewer", len(group.advanced)])
