"""Dances a Choreography. The planner gives the style, and the solver makes it true."""
