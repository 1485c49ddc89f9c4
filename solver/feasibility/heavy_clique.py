"""Branch and bound for the heaviest clique of a graph with weighted vertices."""

from typing import NamedTuple

import numpy as np

from cbctt.solver.feasibility.effort import Effort
from cbctt.solver.feasibility.problem import subgraph
from cbctt.solver.kernels.bits import lowest_bit, pack, toggle
from cbctt.solver.kernels.jit import Array, inline, kernel

_CHUNK = 100_000
_DEPTH, _BEST, _SIZE = range(3)


class Heaviest(NamedTuple):
    weight: int
    """That of `vertices`, or the floor if no heavier clique was found."""
    vertices: Array
    is_proved: bool
    """Whether the search ended, so that no clique weighs more than `weight`."""


class _Tree(NamedTuple):
    """The search's stack. A row is a depth, which is the size of the clique so far."""

    neighbours: Array
    weights: Array
    candidates: Array
    """The vertices that can join the clique, as bits."""
    branches: Array
    bounds: Array
    """The most that a branch and those before it can add."""
    remaining: Array
    """How many branches are still to try; negative until they are listed."""
    weight_so_far: Array
    best: Array
    residual: Array
    members: Array
    sets: Array
    counters: Array


def find_heaviest(is_edge: Array, weights: Array, floor: int, effort: Effort) -> Heaviest:
    """The heaviest clique above `floor`. Weights are whole numbers, so the bound is exact."""
    # Branching starts from the last vertex, and those with light neighbourhoods prune soonest.
    order = np.argsort(-np.einsum("ij,j", is_edge, weights) - weights, kind="stable")
    is_edge, size = subgraph(is_edge, order), len(order)
    np.fill_diagonal(is_edge, False)
    neighbours = pack(is_edge)
    words = neighbours.shape[1]
    depths = int(is_edge.sum(axis=1).max(initial=0)) + 2
    tree = _Tree(
        neighbours,
        weights[order].astype(np.int64),
        np.repeat(pack(weights[None, order] > 0), depths, axis=0),
        np.empty((depths, size), np.int32),
        np.empty((depths, size), np.int64),
        np.full(depths, -1),
        np.zeros(depths, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros((2, words), np.int64),
        np.array([0, floor, 0]),
    )
    while tree.counters[_DEPTH] >= 0 and not effort.is_spent:
        effort.spend(_explore(tree, _CHUNK) * (8 + words) * 1e-9)
    effort.spend(1e-4 + 5e-9 * size**2)
    depth, weight, members = tree.counters.tolist()
    return Heaviest(weight, order[tree.best[:members]], depth < 0)


@kernel
def _explore(tree: _Tree, work: int) -> int:
    """Search on for about `work` steps, and return how many it took."""
    counters, done = tree.counters, 0
    depth = counters[_DEPTH]
    while depth >= 0 and done < work:
        if tree.remaining[depth] < 0:
            done += _list_branches(tree, depth)
        last = tree.remaining[depth] - 1
        if last < 0 or tree.weight_so_far[depth] + tree.bounds[depth, last] <= counters[_BEST]:
            depth -= 1
            continue
        vertex = tree.branches[depth, last]
        tree.remaining[depth] = last
        toggle(tree.candidates, depth, vertex)
        for word in range(tree.candidates.shape[1]):
            tree.candidates[depth + 1, word] = (
                tree.candidates[depth, word] & tree.neighbours[vertex, word]
            )
        depth += 1
        tree.remaining[depth] = -1
        tree.weight_so_far[depth] = tree.weight_so_far[depth - 1] + tree.weights[vertex]
        if tree.weight_so_far[depth] > counters[_BEST]:
            counters[_BEST], counters[_SIZE] = tree.weight_so_far[depth], depth
            for level in range(depth):
                tree.best[level] = tree.branches[level, tree.remaining[level]]
    counters[_DEPTH] = depth
    return int(done)


@inline
def _list_branches(tree: _Tree, depth: int) -> int:
    """Cover the candidates' weights with independent sets, each of which a clique meets once.

    A vertex is listed when its weight is covered. Returns the steps taken.
    """
    uncovered, joinable = tree.sets[0], tree.sets[1]
    words, left = len(uncovered), 0
    for word in range(words):
        uncovered[word] = bits = tree.candidates[depth, word]
        while bits:
            vertex = word * 64 + lowest_bit(bits)
            tree.residual[vertex] = tree.weights[vertex]
            bits &= bits - 1
            left += 1
    listed, bound, work = 0, 0, 1
    while listed < left:
        size, least = 0, 2**62
        for word in range(words):
            joinable[word] = uncovered[word]
        for word in range(words):
            while joinable[word]:
                vertex = word * 64 + lowest_bit(joinable[word])
                joinable[word] &= joinable[word] - 1
                for later in range(word, words):
                    joinable[later] &= ~tree.neighbours[vertex, later]
                tree.members[size] = vertex
                size += 1
                least = min(least, tree.residual[vertex])
        bound += least
        work += size + 1
        for vertex in tree.members[:size]:
            tree.residual[vertex] -= least
            if tree.residual[vertex] == 0:
                toggle(tree.sets, 0, vertex)
                tree.branches[depth, listed], tree.bounds[depth, listed] = vertex, bound
                listed += 1
    tree.remaining[depth] = listed
    return work
