"""Bounds on a script, far above real use. docs/language.md lists them."""

MAX_FRAME_NUMBER = 1_000_000
MAX_FRAMES = 200_000
MAX_PARTS = 5_000  # and as many joints
MAX_PART_FRAMES = 10_000_000
MAX_CALL_DEPTH = 100
MAX_NOTES = 100_000  # printed values, and changes of texture and of collision rules

# Work is counted in steps of about the time that a SET takes; `grammar.WORK` prices each action.
MAX_FRAME_WORK = 2_000_000
MAX_FILM_WORK = 4_000_000_000
