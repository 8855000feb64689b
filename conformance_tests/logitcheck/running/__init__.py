"""A run: choose the checks, ask their cases, and count the findings."""
