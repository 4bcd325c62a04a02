"""Eshkol-Wachman Movement Notation, in the `.ewmn` format.

    read  from a grid to a Laban Score, with `cells` for the words in each cell

It has no model or lowering of its own: it fills a Laban Score, which `laban` lowers and performs.
The format cannot be written or edited.
"""
