"""Lowers a Benesh stave into a Choreography. Begin at `choreography`.

A stave is a row of keyframes, so the work has two stages.

1. `arms`, `legs`, `foot_places` and `contacts` turn each frame's signs into angles for one dancer.
   The results are the arrays in `keys`.
2. `choreography`, `steps`, `turns` and `leg_goals` compare each frame with the one before, and add
   an event for whatever has changed. `phrasing` gives each event its time.

Throughout, a `key` is the index of a frame on the stave, and key 0 is the starting position. A
place on the stave is (depth, x, y), where the depth is -1 behind the body, 0 level and 1 in front.
"""
