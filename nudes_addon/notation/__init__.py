"""Reads, performs, writes and edits written movement. `formats` picks the notation for a file.

Each notation has a package, and uses the same names for as many of these parts as it needs.

    model    the plain data that a text says
    read     from a text to that model
    lower    from the model to a Choreography for each dancer, which the engine can dance
    perform  from the model to a Motion
    write    from the model, or from any Motion, to a text
    edit     a change to a text that leaves the rest as it was typed

`benesh` and `laban` each have a lowering. `led`, `eshkol_wachman` and `robot` have none, and fill a
Laban Score. `nudes` and `recordings` give every joint's movement themselves, and need no engine.

Three packages are not notations. `text` has what all typed scores share, `stage` has the figures
that dance a score, and `sources` keeps a source together with its edits and saved layers.
"""
