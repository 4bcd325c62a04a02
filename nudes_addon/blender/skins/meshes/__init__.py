"""A skin's mesh: building it, and changing it with the user's work kept."""
