"""What is to be danced, in no notation: plain data that can be compared. Begin at `model`.

Each notation lowers its score into one Choreography for each dancer, and the engine turns that
into movement. These conventions hold throughout the package, unless a field says otherwise.

- Times are in beats from the start of the dance. `Choreography.in_seconds` converts them.
- Angles are in radians. A positive turn or yaw is to the right, which is clockwise from above.
- Lengths are in NUDES units, which are millimetres.
- A vector is (right, up, forward). In the room, forward is toward the audience.
- A place or a direction on the floor is the complex number forward + right * 1j. Multiplying it
  by exp(1j * angle) turns it to the right by that angle.
- The dancer's front is the level direction that the body as a whole faces.
"""
