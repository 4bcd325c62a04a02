"""Sound as arrays: its tempo, a click, and slow motion. Samples are (count, channels)."""

RATE = 44_100  # Samples in a second.
