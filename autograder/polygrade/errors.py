"""The one exception that users see."""


class UserError(Exception):
    """A mistake that the user can put right. The message is one line, printed without a traceback."""
