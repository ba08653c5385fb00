"""The estimate for dual screening. Arguments: an export, a protocol and its config."""

import sys
from pathlib import Path

from benchmarks.synthetic import FOLDER
from srdesk.engine.importing.actions import import_files
from srdesk.engine.jobs.screening import ScreenJob
from srdesk.engine.model.progress import Progress
from srdesk.engine.protocols.confirming import confirm
from srdesk.engine.protocols.exchange import read_draft
from srdesk.engine.quality.pilot import override_gate
from srdesk.engine.reviewers.routes import Routing
from srdesk.engine.runs.estimate import estimate
from srdesk.engine.store.review import Review


def main(export: Path, text: Path, config: Path) -> None:
    (path := FOLDER / "priced.srdesk").unlink(missing_ok=True)
    with Review.create(path) as review:
        import_files(review, [export])
        confirm(review, read_draft(text, config), "Tester")
        override_gate(review, "A benchmark")
        for provider in ("claude", "claude-batch"):
            found = estimate(review, ScreenJob(), Routing(provider=provider), Progress())
            usd, low, high = (
                each * 1000 / len(found.records) for each in (found.expected_usd, *found.likely_usd)
            )
            print(f"{provider}: ${usd:.2f} per 1,000 records (likely ${low:.2f} to ${high:.2f})")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
