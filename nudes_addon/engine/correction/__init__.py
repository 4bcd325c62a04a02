"""Finds where a movement collides, passes a limit or misses a contact, and corrects just there.

    demands         what the movement must keep, and the priority of each kind of task
    scene           `Scene`, the movement that is being corrected
    chains          the kinematic chains that are solved as one: limbs and trunks
    corrector       chooses which chains give way, in which samples and in what order
    chain_solver    runs the solver on some chains, in windows about those samples
    tasks           builds the solver's problem for one such run
    detours         chooses a limb's way round an obstacle, through the corrections in `lattice`
    dodges          avoids a collision that falls between two samples
    foot_locks      puts the supporting feet back exactly after a whole-body solve
    leg_twist       shares turnout among a leg's joints, before any solve
    pressing        lets a dancer's closed legs press together
    fix_collisions  applies all this to a movement that no score has planned

Shapes and units are written as in `engine.solver`: S samples, P parts, and so on. A *row* is the
index of a sample in the whole movement, and a task's *sample* is an index within some windows.
"""
