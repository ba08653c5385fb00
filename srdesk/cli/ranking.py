"""Commands: ranking."""

from srdesk.cli.common import Commands


def register(commands: Commands) -> None:
    pass
