"""The compiled loops of the dictionary methods, each beside the plain formula."""

import numpy as np
import pytest

from lifelong.collective import ELLA, ella
from lifelong.collective.codes import absorb, add_statistics, encode
from lifelong.collective.consensus import Consensus
from lifelong.datasets.synthetic import Planted

RNG = np.random.default_rng(0)


def positive_matrices(count, size):
    factors = RNG.standard_normal((count, size, size))
    return factors @ factors.mT + np.eye(size)


def test_a_stack_of_tasks_gets_the_codes_and_statistics_of_the_formulas():
    grams, moments = positive_matrices(4, 5), RNG.standard_normal((4, 5))
    dictionary, a, b = RNG.standard_normal((3, 5)), np.zeros((15, 15)), np.zeros(15)
    codes = encode(dictionary, grams, moments, 0.0)
    add_statistics(codes, grams, moments, a, b)
    for code, gram, moment in zip(codes, grams, moments, strict=True):
        np.testing.assert_allclose(dictionary @ gram @ dictionary.T @ code, dictionary @ moment)
        a -= np.kron(np.outer(code, code), gram)
        b -= np.kron(code, moment)
    np.testing.assert_allclose(np.append(a, b), 0, atol=1e-12)


def test_each_holder_absorbs_its_tasks_under_its_own_revived_dictionary():
    grams, moments = positive_matrices(3, 5), RNG.standard_normal((3, 5))
    first, *dictionaries = RNG.standard_normal((3, 3, 5))
    dictionaries, holders = np.array(dictionaries), np.array([1, 0, 1])
    alive, a, b = dictionaries.copy(), np.zeros((2, 15, 15)), np.zeros((2, 15))
    dictionaries[1, 2], alive[1, 2] = 0, first[2]
    codes = absorb(holders, grams, moments, dictionaries, first, 0.5, a, b)
    for holder, code, gram, moment in zip(holders, codes, grams, moments, strict=True):
        np.testing.assert_allclose(code, encode(alive[holder], gram[None], moment[None], 0.5)[0])
        a[holder] -= np.kron(np.outer(code, code), gram)
        b[holder] -= np.kron(code, moment)
    np.testing.assert_allclose(np.append(a, b), 0, atol=1e-12)


@pytest.mark.parametrize("isolated", [False, True])
def test_ella_learns_the_same_in_plain_loops_as_through_lapack(isolated, monkeypatch):
    tasks = Planted(tasks=12).load(0).read(0, 12)
    table = tasks.features, tasks.targets, np.repeat(np.arange(12), 24)
    in_loops = ELLA(n_agents=3, isolated=isolated).fit(*table)
    monkeypatch.setattr(ella, "SMALL", 0)
    through_lapack = ELLA(n_agents=3, isolated=isolated).fit(*table)
    np.testing.assert_allclose(in_loops.dictionaries_, through_lapack.dictionaries_, atol=1e-10)


@pytest.mark.parametrize(
    ("graph", "agents", "size"), [("random", 6, 5), ("star", 4, 40), ("line", 40, 3)]
)
def test_rounds_of_consensus_follow_the_formulas_of_admm(graph, agents, size):
    start = RNG.standard_normal(size)
    network = Consensus(start, n_agents=agents, graph=graph)
    estimates, duals = np.tile(start, (agents, 1)), np.zeros((agents, size))
    for _ in range(2):  # The state carries over to a second problem.
        hessians, right_sides = positive_matrices(agents, size), RNG.standard_normal((agents, size))
        network.set_problem(hessians, right_sides, 1.0)
        network.exchange(3)
        rho = np.zeros((agents, agents))
        rho[tuple(network.graph.edges.T)] = network._rho
        rho += rho.T
        own = rho.sum(axis=1, keepdims=True)
        for _ in range(3):
            right = right_sides - duals + own * estimates + rho @ estimates
            systems = hessians + 2 * own[..., None] * np.eye(size)
            estimates = np.linalg.solve(systems, right[..., None])[..., 0]
            duals += own * estimates - rho @ estimates
        np.testing.assert_allclose(network.estimates, estimates, atol=1e-12)
