"""The estimate for one or two AI reviewers. Arguments: an export, a protocol and its config."""

import sys
from itertools import product
from pathlib import Path

from benchmarks.synthetic import FOLDER
from srdesk.engine.ai import Routing, ScreenJob, estimate
from srdesk.engine.model import TA
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import confirm, read_draft
from srdesk.engine.quality import override_gate
from srdesk.engine.records.importing import import_files
from srdesk.engine.screening import Setup, choose_setup
from srdesk.engine.store import Review

_SETUPS: tuple[Setup, ...] = ("two models", "one model")


def main(export: Path, text: Path, config: Path) -> None:
    (path := FOLDER / "priced.srdesk").unlink(missing_ok=True)
    with Review.create(path, "Tester") as review:
        import_files(review, [export])
        confirm(review, read_draft(text, config, TA), "Tester")
        override_gate(review, "A benchmark")
        for setup, provider in product(_SETUPS, ("claude", "claude-batch")):
            choose_setup(review, setup, stage=TA)
            found = estimate(review, ScreenJob(), Routing(provider=provider), Progress())
            usd, low, high = (
                each * 1000 / len(found.records) for each in (found.expected_usd, *found.likely_usd)
            )
            print(f"{setup}, {provider}: ${usd:.2f} per 1,000 (likely ${low:.2f} to ${high:.2f})")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
