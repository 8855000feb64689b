"""Guarding a project: its options, and runs from the CLI, Python and pytest."""
