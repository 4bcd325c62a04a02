"""Tells where two dances differ, in shape and in timing.

alignment    which moment of one dance answers to each moment of the other
bars         the bars and the beats that the differences are told by
differences  what is unlike in two answering moments, in a teacher's words
comparison   the report
"""
