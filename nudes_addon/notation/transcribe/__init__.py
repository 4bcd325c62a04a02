"""Writes one score as another, and any movement as a draft score.

conversion   a score's text in another notation, by way of a Piece
draft        a movement's draft: its time, its Piece, its refinement, and how near it came
drafter      one dancer's Choreography, from what is seen
supports     the part of that which is on the floor: footprints, levels, turns and turnout
timing       a draft's tempo and first beat
cast         its dancers' names, figures and cues
keys         the few moments that tell a movement best
"""
