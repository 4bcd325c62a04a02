"""Turns a Choreography into movement.

`dance.dance` is the way in. It works in three stages:

1. `plan` settles the whole Choreography once: the footfalls, and a curve for each joint.
2. `plan.guide` poses the body from that plan, one window of time after another. The result is
   the *guide*: a movement that has the style, but may collide, pass a limit or miss a contact.
3. `windows` hands the guide to `correction`, which changes it as little as will mend those faults.

Times are in seconds, lengths in millimetres and angles in radians, unless a docstring says
otherwise. For a dancer who has not turned, x is to the right, y is up and z is forward. Pairs are
left and then right, and a `side` is -1 for the left and 1 for the right. In an array's shape, N is
the number of samples, and a *row* is the index of a sample. A *party* is a group of dancers who
are linked by contacts, and so must be danced together.
"""
