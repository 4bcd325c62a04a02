"""Solves a symmetric, block tridiagonal linear system by cyclic reduction.

The Thomas algorithm would need a Python loop over the blocks. Cyclic reduction eliminates every
other block at once, so NumPy does the looping, and the time is still linear in their number.
"""

import numpy as np

from ...geometry.arrays import Floats, transposed


def solve_tridiagonal(diagonal: Floats, upper: Floats, right_side: Floats) -> Floats:
    """Solves this system of M block equations for x, where ' is the transpose:

        upper[i-1]' x[i-1] + diagonal[i] x[i] + upper[i] x[i+1] = right_side[i]

    Args:
        diagonal: The blocks on the diagonal, (M, B, B).
        upper: The blocks just above the diagonal, (M, B, B). The last must be zero.
        right_side: The right-hand side, (M, B, 1), which is also the shape of x.
    """
    count, size, _ = diagonal.shape
    if count == 1:
        return np.linalg.solve(diagonal, right_side)
    odd_count = count // 2
    even_count = (count + 1) // 2

    # Each odd unknown is written in terms of its two even neighbours, with [A | B | c] as
    # `eliminated`: x[i] = c - A x[i-1] - B x[i+1].
    from_previous = upper[0::2][:odd_count]
    to_next = upper[1::2]
    couplings = np.concatenate([transposed(from_previous), to_next, right_side[1::2]], axis=2)
    eliminated = np.linalg.inv(diagonal[1::2]) @ couplings
    on_previous = from_previous @ eliminated
    on_next = (transposed(to_next) @ eliminated[..., size:])[: even_count - 1]

    # That leaves the Schur complement, a block tridiagonal system in the even unknowns alone.
    even_diagonal = diagonal[0::2].copy()
    even_diagonal[:odd_count] -= on_previous[..., :size]
    even_diagonal[1:] -= on_next[..., :size]
    even_upper = np.zeros(even_diagonal.shape)
    even_upper[:odd_count] = -on_previous[..., size:-1]
    even_right_side = right_side[0::2].copy()
    even_right_side[:odd_count] -= on_previous[..., -1:]
    even_right_side[1:] -= on_next[..., -1:]

    # Back substitution gives the odd unknowns. A spare block of zeros follows the last of them.
    x = np.zeros((count + 1, size, 1))
    x[0:count:2] = solve_tridiagonal(even_diagonal, even_upper, even_right_side)
    neighbours = np.concatenate([x[0::2][:odd_count], x[2::2][:odd_count]], axis=1)
    x[1:count:2] = eliminated[..., -1:] - eliminated[..., :-1] @ neighbours
    return x[:count]
