"""Sound as arrays: its tempo, a click, and slow motion. Samples are (count, channels)."""

RATE = 48_000  # Samples in a second, as Blender mixes them.
