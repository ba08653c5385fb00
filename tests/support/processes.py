"""Commands as processes of their own, which a test can kill."""

import os
import subprocess
import sys
from pathlib import Path

from tests.support.model_server import KEY

ROOT = Path(__file__).parents[2]


def start(*arguments, module="srdesk"):
    return subprocess.Popen(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=ROOT,
        env={**os.environ, "SRDESK_API_KEY": KEY, "QT_QPA_PLATFORM": "offscreen"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
