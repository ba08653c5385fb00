from itertools import combinations

import pytest

from srdesk.engine.model import FT
from srdesk.engine.reports import diagram, lay_out, read_results
from tests.support.reports import advanced
from tests.support.reviews import decide, study, verdict


@pytest.mark.parametrize("reasons", [0, 1, 12])
def test_boxes_never_overlap_and_each_reason_is_counted(review, reasons):
    codes = [{"code": f"E{n}", "label": f"Reason {n}, " + "at length " * 12} for n in range(1, 13)]
    advanced(review, [study(n) for n in range(13)], exclusion_codes=codes)
    for record in range(1, 14):
        decide(review, [record], verdict(f"E{record}" if record <= reasons else "INC"), FT)
    drawing = lay_out(diagram(read_results(review, review.ledger(), FT)))
    areas = [frame.area for frame in drawing.frames]
    for a, b in combinations(areas, 2):
        assert a.right <= b.x or b.right <= a.x or a.bottom <= b.y or b.bottom <= a.y
    for x, y in (text.at for text in drawing.texts):
        assert any(a.x <= x <= a.right and a.y <= y <= a.bottom for a in areas)
    assert max(area.bottom for area in areas) <= drawing.height
    assert sum(text.text.startswith("Reason ") for text in drawing.texts) == reasons
