"""The `.lbn` files of LED, Don Herbison-Evans' editor. Each is a drawing of Labanotation.

    model  the lines of a file, which are glyphs at places
    read   from a drawing to a Laban Score
    write  from a Laban Score to glyphs, for a file, a page or the screen
    edit   a change to one sign of a drawing

It has no lowering of its own: it fills a Laban Score, which `laban` lowers and performs.
`vocabulary` says what LED's glyphs stand for, and `gaps` finds the jumps in the support columns.
"""
