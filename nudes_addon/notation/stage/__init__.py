"""What every score needs once it is lowered: figures to dance it, and a stage to put them on.

This is not a notation. It serves all those that are lowered into Choreographies.

- `settings` holds the options of a performance, and chooses each dancer's figure.
- `figures` reads a NUDES script as such a figure.
- `perform` has the engine dance the Choreographies, and makes one Motion of the result.
- `placement` puts several figures into one scene, with a camera.
"""
