"""Reach and Grasp: a hand, a foot or the gaze goes to a goal, and the body helps as it must.

Both are laid over a *base*, the movement that the figure does already. The full reach is solved in
every sample, and is then cross-faded with the base.

    body_ik    puts a reach to the whole-body solver: what may move, and what has to stay
    effectors  the points that reach, and the two-bone IK that aims a limb for each
    lean       brings goals into reach with the trunk and the legs
    gaze       turns the head toward a goal
    reach      adds a choreography's reaches to a movement
    arms       brings a hand to an exact position and orientation
    grasp      times a whole grasp

S counts samples. Points are in the scene, in NUDES units, and times are in seconds unless frames
are named.
"""
