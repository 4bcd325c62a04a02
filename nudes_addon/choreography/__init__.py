"""What is to be danced, in beats and in no notation. It is plain data that can be compared.

Angles are in radians, and lengths in NUDES units. A vector is right, up and forward. A way or a
place on the floor is a complex number: forward, and right.
"""
