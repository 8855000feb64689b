"""Answers that depend on earlier requests."""

from .fault import Fault

# No function of one request can show this, so it has no forms: it is found by asking again.
STATE_BETWEEN_CALLS = Fault(
    "state-between-calls",
    "The answer is right in a fresh process, and wrong after certain earlier requests.",
    "Look for a cache whose key leaves out an argument, a buffer that is reused, or a mutable "
    "default.",
)
