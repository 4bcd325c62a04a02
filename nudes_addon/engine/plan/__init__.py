"""The planner. It settles a whole Choreography once, and then guides any window of it."""
