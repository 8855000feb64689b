"""Bundled candidates: one file for each library, which calls it and holds no mathematics."""
