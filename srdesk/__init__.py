"""srdesk: screening studies for systematic reviews.

The public surface is the command line (docs/commands.md), `srdesk.cli.main` and `__version__`.
Every other module is internal.
"""

__version__ = "0.1.0"
