"""Made-up articles, and a review that is ready for them."""

from srdesk.engine.model import FT, Citation
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from tests.support.pdfs import pdf_of
from tests.support.reviews import PROTOCOL_TEXT, add_records, both_models_vote, confirm_protocol

RECORDS = [
    Citation(
        "Group walking for low mood in retired teachers", "", ("Lind, Eva",), 2019, "10.5555/walk.1"
    ),
    Citation(
        "Daily steps and sadness among school children", "", ("Ng, Li",), 2020, "10.5555/walk.12"
    ),
    Citation(
        "Nordic walking after a stroke: a small trial", "", ("Roe, Jo",), 2021, pmid="31234567"
    ),
]
QUOTE = "We did not enrol adults, only 40 children"


def article(title, front="", methods=f"{QUOTE} aged nine."):
    filler = "This made-up report is long enough to have a body of ordinary text. " * 8
    first = [
        ((72, 60, 520, 130), title, 18),
        ((72, 150, 520, 200), front or "A. Author"),
        ((72, 220, 520, 760), filler),
    ]
    return pdf_of(first, [((72, 90, 520, 300), filler), ((72, 400, 520, 440), methods)])


def saved_pdfs(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / f"{name}.pdf").write_bytes(data)
    return folder


def advanced(review, citations=RECORDS, *, confirmed=True, **config):
    ids = add_records(review, citations)
    protocol = confirm_protocol(review, **config)
    both_models_vote(review, dict.fromkeys(ids, "INC"))
    if confirmed:
        confirm(review, Draft(PROTOCOL_TEXT, protocol.config, FT), "Tester")


def assessing(code_for, quote=QUOTE):
    def answer(asked):
        (name,) = asked.records
        code = code_for(asked.role, name)
        label = {"INC": "include", "UNC": "unclear"}.get(code, "exclude")
        said = {"why": "Scripted", "quote": quote, "page": 1, "section": "Methods"}
        return {"decisions": [{"id": name, **said, "code": code, "d": label}]}

    return answer
