"""The footstep engine: from timed supports to the whole body's movement.

`supports` samples the supports into one track for each part, and `body_path` carries the body over
those tracks with the help of the other modules.

Times are in seconds, angles in radians and lengths in the figure's units (millimetres). In the
room, y is up, and a dancer with no yaw faces +z and has +x on the right. A positive yaw turns to
the right. S is the number of samples, and a "row" is the index of one. A `side` is 0 for the left
and 1 for the right, and a `sign` is -1 for the left and 1 for the right.
"""
