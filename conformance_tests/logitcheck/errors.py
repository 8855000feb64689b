"""The one error that users see."""


class CannotCheck(Exception):
    """Something stops the work, and the message says what. The command line exits with 2."""
