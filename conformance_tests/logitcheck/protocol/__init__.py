"""Talking to a candidate: starting it, the messages, and its conventions."""
