"""Animation curves that are built from goals, and can then be evaluated at any times.

Each goal becomes a *movement*: a change from where the earlier goals leave the curve. Movements
that overlap in time therefore add up, and the last to end arrives where its goal says. A curve
must be given its goals in the order in which they end, and takes no more once it has been read.
"""
