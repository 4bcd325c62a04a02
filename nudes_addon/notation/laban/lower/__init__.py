"""Lowers a Laban Score into a Choreography for each staff. Begin at `choreography`.

First each staff becomes the list of signs that is really danced: `turns` gives every turn its
amount, and `repeats` writes the repeats out. Then `steps`, `gestures` and `contacts` each lower
their own kinds of sign. `calls` then adds the ballet steps and the named positions.
`cues` does the fingers and the face, which are no part of a Choreography.

A Score's angles are in degrees and its lengths in metres. A Choreography has radians and
millimetres.
"""
