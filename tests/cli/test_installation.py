import json
import os
import re
import subprocess
import sys

from srdesk.cli import build_parser
from tests.support.processes import ROOT, start
from tests.support.reports import RECORDS, advanced, article, saved_pdfs


def test_every_command_and_flag_is_documented():
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    parser, names = build_parser()
    commands = next(each.choices for each in parser._actions if each.choices)
    for name in names:
        (row,) = (line for line in manual.splitlines() if re.match(rf"\| `srdesk {name}\b", line))
        flags = {flag for each in commands[name]._actions for flag in each.option_strings}
        assert [flag for flag in flags - {"-h", "--help"} if flag not in row] == [], name


def test_the_self_test_passes():
    out, _ = start("self-test").communicate()
    assert json.loads(out)["failed"] == []


def loaded_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules, file=sys.stderr)"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    return set(ran.stderr.split())


def test_commands_load_no_qt_and_the_window_no_heavy_library(review):
    heavy = {"scipy", "onnxruntime", "anthropic", "pymupdf"}
    status = f"from srdesk.cli import main; main(['status', {str(review.path)!r}])"
    assert not loaded_by(status) & {"PySide6", *heavy}
    assert not loaded_by("import srdesk.ui.app, srdesk.ui.opening, srdesk.ui.workspace") & heavy


def test_a_plain_script_can_call_a_command_that_reads_pdfs(review, tmp_path):
    advanced(review)
    folder = saved_pdfs(tmp_path / "in", paper=article(RECORDS[0].title))
    script = tmp_path / "script.py"
    script.write_text("import sys, srdesk.cli\nsrdesk.cli.main(sys.argv[1:])")
    out = subprocess.check_output(
        [sys.executable, script, "pdfs", review.path, folder],
        env={**os.environ, "PYTHONPATH": str(ROOT)},
    )
    assert json.loads(out)["files"][0]["record"] == "R00001"
