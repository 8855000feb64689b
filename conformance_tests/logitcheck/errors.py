"""The one error and the one warning that users see."""


class CannotCheck(Exception):
    """Something stops the work, and the message says what. The command line exits with 2."""


class ShouldWarning(UserWarning):
    """Under pytest, a SHOULD was missed."""
