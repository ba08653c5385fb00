"""The failures that are not bugs."""

from pathlib import Path


class UserError(Exception):
    """Something a person can put right. The message names the cause and the next step."""


class Cancelled(Exception):
    """The person stopped a long task. Whatever it was writing is rolled back."""


class ReasonNeeded(UserError):
    """The action is allowed, but only with a reason on record."""


class Damaged(UserError):
    """The file is no longer a whole review, or never was one."""


class Replaced(UserError):
    """The file on disk no longer holds the open review."""

    def __init__(self, path: Path, kept: Path | None) -> None:
        saved = (
            f"Your version is saved as {kept.name}, and {path.name} is left as it now is."
            if kept
            else "Your version could not be rebuilt; its last backup is in the File menu."
        )
        super().__init__(
            f"{path.name} was changed on disk while it was open, perhaps by a program that syncs "
            f"its folder. {saved} Open the one that you want to go on with."
        )
        self.kept = kept
