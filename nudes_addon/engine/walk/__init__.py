"""Walk: a gait and a path are lowered into a Choreography, which is danced as a score's is."""
