"""The model on flint numbers: exact rationals, and balls that enclose what is irrational.

This is the fast form of the exact reference, for use as an oracle.
"""
