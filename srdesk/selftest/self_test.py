"""Running the checks in a folder of their own, so that the user's settings stay as they are."""

import faulthandler
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from srdesk import __version__

_PATIENCE_SECONDS = 300  # after which a check that hangs shows where, and fails


def self_test() -> dict[str, object]:
    results: dict[str, str] = {}
    failed = []
    with TemporaryDirectory(prefix="srdesk é ", ignore_cleanup_errors=True) as folder:
        os.environ["SRDESK_HOME"] = folder
        from srdesk.selftest.parts import CHECKS
        from srdesk.ui.app import create_app

        if sys.__stderr__:
            faulthandler.dump_traceback_later(_PATIENCE_SECONDS, exit=True, file=sys.__stderr__)
        app = create_app()
        for check in CHECKS:
            name = check.__name__
            try:
                results[name] = check(Path(folder))
            except Exception as error:  # whatever it is, it belongs in the report
                results[name] = f"{type(error).__name__}: {error}"
                failed.append(name)
    faulthandler.cancel_dump_traceback_later()
    return {
        "version": __version__,
        "platform": app.platformName(),
        "passed": not failed,
        "failed": failed,
        "checks": results,
    }
