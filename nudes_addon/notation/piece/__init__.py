"""Where the notations meet. A score or a recording becomes a Piece, and each writer spells that.

    model        the Piece: a Choreography for each part, with its title, time, repeats and remarks
    outline      what a Choreography comes to, as the engine plans it. No body is danced
    footwork     the outline's landings, changes of level and lifts, as a notator counts them
    course       how far each step is written to go, so that rounding never adds up
    movements    when each limb, and each part of the trunk, has a sign
    study        those three together for one part, and what its last draft got wrong
    rounding     the roundest figure that is near enough
    writing      has a writer draft, read back and mend its text, and then fold its repeats

Writers count time in *ticks*, which are twelfths of a beat. Tick 0 is the starting position.
"""
