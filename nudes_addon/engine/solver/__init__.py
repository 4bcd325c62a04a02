"""The whole-body solver: inverse kinematics over all the samples of a time window at once.

It starts from a *guide*, a movement that is nearly right, and finds a small, smooth *correction*
q(t) that meets some *tasks*. This is spacetime optimisation of a motion displacement map: only the
correction is smoothed, so the guide's own accents stay sharp. It minimises

    effort(q) + sum over the tasks' residuals r of loss(r(q))

The modules, in the order in which to read them:

    kinematics       the degrees of freedom, forward kinematics, and the velocities of points
    task             what a task is, and how to add one
    goal_tasks       a point, an orientation or a centre of mass goes to a goal
    collision_tasks  parts stay out of each other, and out of planes
    limit_task       joints stay inside their limits
    spline           q(t) as a B-spline, its effort, and the normal equations
    banded           the block tridiagonal solve of those equations
    gauss_newton     `Problem`, and the iteration that solves it

In the shapes of arrays, S counts samples in time, P parts, D degrees of freedom, K control points,
N a task's entries, and R scalar residuals. Lengths are in NUDES units, which are millimetres for
the built-in figures. The scene's y axis points up. Angles are in radians unless degrees are named.
"""
