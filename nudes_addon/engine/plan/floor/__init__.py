"""Floor work: all the time in which a dancer is not on the feet alone.

Such a time is a *spell*. It begins and ends standing, unless the dance itself begins or ends in it.

    shapes       what a key pose is made of, and which parts can bear weight
    key_poses    the table of key poses
    routes       which key poses lead to which, and the quickest way between two
    moves        the way that each kind of floor move takes
    transfers    the floor moves that steps and gestures stand for
    itinerary    turns a dance's floor moves into spells of timed keys
    anatomy      where each support is on a figure
    posing       takes key poses to numbers that can be interpolated, and those to a body
    path         where the keys take the body, and where each support stays meanwhile
    gestures     when each limb follows its own signs, and not the key poses
    floor_plan   all of that for one dancer
    grounding    the solve that puts a rough pose truly on the floor
    planting     makes the hands and the feet exact after that
    dancing      poses the spells of one window

The footstep engine carries on through a spell with a *stand-in*, who stays upright and slides to
where the dancer will get up. The spell is faded in over the stand-in, and out again.
"""
