"""From a data file and a formula to counts and design blocks.

sheet → table → cells → variables → design → study
"""
