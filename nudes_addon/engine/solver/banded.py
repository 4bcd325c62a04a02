"""Solves a symmetric, block tridiagonal system by cyclic reduction.

Thomas' sweep would need a Python loop over the blocks. This takes every other block at once, so
NumPy does the work, and the time still grows in step with their number.
"""

import numpy as np

from ...geometry.arrays import Floats, transposed


def solve_tridiagonal(diagonal: Floats, upper: Floats, forces: Floats) -> Floats:
    """The x for which `upper[i-1]' x[i-1] + diagonal[i] x[i] + upper[i] x[i+1] = forces[i]`.

    The blocks are (K, B, B), and the last of `upper` is nought. `forces` and x are (K, B, 1).
    """
    count, size, _ = diagonal.shape
    if count == 1:
        return np.linalg.solve(diagonal, forces)
    odd, even = count // 2, (count + 1) // 2
    before, after = upper[0::2][:odd], upper[1::2]
    # Each odd block's unknowns, in terms of the even ones to either side of it.
    couplings = np.concatenate([transposed(before), after, forces[1::2]], axis=2)
    solved = np.linalg.inv(diagonal[1::2]) @ couplings
    to_earlier = before @ solved
    to_later = (transposed(after) @ solved[..., size:])[: even - 1]

    reduced, pushed = diagonal[0::2].copy(), forces[0::2].copy()
    onward = np.zeros(reduced.shape)
    reduced[:odd] -= to_earlier[..., :size]
    reduced[1:] -= to_later[..., :size]
    onward[:odd] = -to_earlier[..., size:-1]
    pushed[:odd] -= to_earlier[..., -1:]
    pushed[1:] -= to_later[..., -1:]

    result = np.zeros((count + 1, size, 1))
    result[0:count:2] = solve_tridiagonal(reduced, onward, pushed)
    neighbours = np.concatenate([result[0::2][:odd], result[2::2][:odd]], axis=1)
    result[1:count:2] = solved[..., -1:] - solved[..., :-1] @ neighbours
    return result[:count]
