"""The review file. All SQL is here."""

import sys

# sqlite-utils imports NumPy if it can, for column types that we never use. Only the ranker needs
# NumPy, and every command would pay a tenth of a second for it.
if "numpy" not in sys.modules:
    sys.modules["numpy"] = None  # type: ignore[assignment]
    try:
        import sqlite_utils  # noqa: F401
    finally:
        del sys.modules["numpy"]
