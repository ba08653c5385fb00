"""The frozen app's first lines."""

import multiprocessing
import sys

if __name__ == "__main__":
    # The process that reads PDFs is this same program, and must stop here.
    multiprocessing.freeze_support()

    from srdesk.cli import main

    sys.exit(main())
