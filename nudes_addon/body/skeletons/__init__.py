"""Other programs' skeletons: which of their bones play the humanoid roles."""
