"""Poses a leg while it is off the ground. `posing` runs the other modules in order.

N is the number of samples in which the leg swings, as `SwingPhases` sorts them.
"""
