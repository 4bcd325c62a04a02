"""Microsoft's JSON gestures for robots, in the LabanotationSuite and the gestureBot form.

    model  the words of both forms, and a key pose
    read   from either form to a Laban Score
    write  from any Motion to the LabanotationSuite form

It has no lowering of its own: it fills a Laban Score, which `laban` lowers and performs.
"""
