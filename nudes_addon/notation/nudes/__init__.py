"""The NUDES language, in `.n` scripts.

    model    a Script: its figures and its commands, with every name looked up
    read     from a text to a Script
    perform  from a Script to a Motion, frame by frame
    write    from a figure, a pose or any Motion to a text
    edit     an edits text, whose lines are performed over a motion that is already there

It has no lowering, and fills no Laban Score. A script moves each joint itself, by the commands in
`actions`, and so does not go through the engine that dances scores.
"""
