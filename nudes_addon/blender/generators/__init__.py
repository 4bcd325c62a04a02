"""Movement that is generated for a figure in the scene, and laid over what it did."""
