"""The planner. It settles a whole Choreography once, and can then pose any window of it.

- `party` makes a `plan.Plan` for each dancer. A plan holds the curves of the `trunk` and the
  `limbs`, the `footsteps`, any `barre`, and some `blend_weights` for each sample.
- `guide` poses the body from the plans. It adds `tumbling`, `contacts`, the `compensation`
  that a limb needs from the rest of the body, the engine's `accompaniment`, and `barre_arms`.
"""
