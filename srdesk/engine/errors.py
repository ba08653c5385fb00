"""The failures that are not bugs."""


class UserError(Exception):
    """Something a person can put right. The message names the cause and the next step."""


class Cancelled(Exception):
    """The person stopped a long task. Whatever it was writing is rolled back."""


class Damaged(UserError):
    """The file is no longer a whole review, or never was one."""
