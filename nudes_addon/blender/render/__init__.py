"""From a motion to pictures and films, in one process or in many."""
