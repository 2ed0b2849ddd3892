"""Rounded decimals in a derivation. A decimal is exact, unless it stands after ≈.

`by_hand` turns a calculation with rounded values into exact claims for the judge. `doubts` finds
the refutations that rounding explains. Both only compute in `numbers`, and prove nothing.
"""
