"""Benesh Movement Notation, in the `.ben` format.

    model    a Score: a stave of frames, each of which holds a whole position
    read     from a text to a Score
    lower    from each stave to a Choreography
    perform  from a Score to a Motion, by way of `lower` and the engine
    write    from positions, or from an observed movement, to lines of text
    edit     changes to a text, frame by frame

`stave` maps places on the stave to places on a dancer.
"""
