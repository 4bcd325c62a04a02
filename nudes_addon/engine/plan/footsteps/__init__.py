"""The footstep planner: where and when each foot bears weight.

`stage_places` is the way in. It runs `footholds`, which goes through a dance's steps, flights and
gestures in order of time and fills a `Footwork`. That gives the footstep engine its supports.

Times are in seconds and angles in radians. A place or a vector on the floor is a complex number.
In the room it is z + x i. "Against the front", its real part is forward and its imaginary part is
to the dancer's right, and multiplying it by the dancer's facing takes it into the room.

The *middle* is the point on the floor that the feet are placed about: between the ankles in a
stance on both, and on the line of travel in a walk. A `side` is 0 for the left and 1 for the
right, and a `sign` is -1 for the left and 1 for the right.
"""
