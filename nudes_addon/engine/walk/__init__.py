"""Walk: a gait and a path are lowered into a Choreography, which is danced as a score's is.

`paths` spaces the steps along the way, `gaits` times them and makes their footprints, `lower` adds
the trunk and the arms, and `start` joins the result to the pose that the figure was in. Units and
axes are those of the `locomotion` package.
"""
