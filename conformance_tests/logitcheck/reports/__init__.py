"""A report is plain data, and every output format is a function of it."""
