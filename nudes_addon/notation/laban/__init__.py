"""Labanotation, in the `.laban` format.

    model    a Score: a staff of signs for each dancer
    read     from a text to a Score
    lower    from each staff to a Choreography
    perform  from a Score to a Motion, by way of `lower` and the engine
    write    from a Score to a text, and from an observed movement to a staff
    edit     a change to one sign of a text

`vocabulary` has the words of the text. The `led`, `eshkol_wachman` and `robot` packages fill the
same Score, so their files are lowered and performed here too.
"""
