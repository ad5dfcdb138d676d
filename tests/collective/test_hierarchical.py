import numpy as np
import pytest
from scipy.linalg import block_diag

from lifelong.collective import Hierarchical
from lifelong.gaussian.belief import Sums
from lifelong.logistic import sigmoid


@pytest.mark.parametrize(("agents", "graph"), [(1, "line"), (7, "line"), (7, "star")])
def test_the_hierarchical_model_recovers_its_own_parameters(agents, graph):
    rng, mean, spread = np.random.default_rng(0), np.array([3, -1, 0.5]), np.array([1, 0.3, 2])
    model = Hierarchical(n_agents=agents, graph=graph, fit_intercept=False)
    for task in range(420):
        x = rng.standard_normal((12, 3))
        model.partial_fit(x, x @ rng.normal(mean, spread) + rng.normal(0, 0.5, 12), task)
    for agent in model._agents.values():
        np.testing.assert_allclose(agent.mean, mean, atol=0.3)
        np.testing.assert_allclose(np.sqrt(agent.variances), spread, atol=0.15)
        assert agent.noise == pytest.approx(0.25, rel=0.1)


def test_the_order_of_tasks_of_very_different_sizes_hardly_matters():
    rng, tasks = np.random.default_rng(0), np.repeat(np.arange(10), 20)
    sizes = np.geomspace(1000, 1, 10)[tasks]
    x = rng.uniform(1, 3, (200, 2)) * sizes[:, None]
    y = np.vecdot(x, rng.normal(0.2, 0.05, (10, 2))[tasks]) + rng.normal(0, 0.02 * sizes)
    forward, backward = (
        Hierarchical().fit(x[::step], y[::step], tasks[::step]).predict(x, tasks)
        for step in (1, -1)
    )
    assert np.abs(forward - backward).max() < 0.1 * (forward - y).std()
    assert (forward - y).std() < 1.3 * 0.02 * np.sqrt(np.mean(sizes**2))


def test_a_lone_agent_returns_to_its_first_tasks():
    """Their first estimates are made in ignorance, and must not stay in the sums for ever."""
    rng, model = np.random.default_rng(0), Hierarchical(em_steps=1)
    for task in range(80):
        model.partial_fit(rng.standard_normal((4, 1)), rng.standard_normal(4), task)
        if task == 59:
            before = dict(model._agents[0].shares)
    assert all((model._agents[0].shares[place] != share).any() for place, share in before.items())


def test_two_classes_recover_the_population_on_a_network():
    rng, mean, spread = np.random.default_rng(0), np.array([1, -0.5]), np.array([0.3, 0.8])
    model = Hierarchical(n_agents=5, classification=True, fit_intercept=False)
    for task in range(100):
        x = rng.standard_normal((60, 2))
        model.partial_fit(x, rng.random(60) < sigmoid(x @ rng.normal(mean, spread)), task)
    for agent in model._agents.values():
        np.testing.assert_allclose(agent.mean, mean, atol=0.2)
        np.testing.assert_allclose(np.sqrt(agent.variances), spread, atol=0.15)


def agents_that_differ(model, spread, sizes, rows=8, labels=lambda rng, values: values):
    """Teach `sizes[a]` tasks to each agent a, and return the agents' true means."""
    rng = np.random.default_rng(0)
    means = rng.normal([2, -1], spread, (len(sizes), 2))
    for step in range(max(sizes)):
        for agent in np.flatnonzero(np.array(sizes) > step)[::-1].tolist():
            x = rng.standard_normal((rows, 2))
            y = labels(rng, x @ rng.normal(means[agent], 0.3) + rng.normal(0, 0.5, rows))
            model.partial_fit(x, y, (agent, step), agent)
        model.end_step()
    return means


@pytest.mark.parametrize("spread", [0, 1])
def test_two_levels_tell_agents_differences_from_tasks(spread):
    model = Hierarchical(n_agents=20, levels=2, graph="star", fit_intercept=False, link_failure=0.2)
    means = agents_that_differ(model, spread, [0, 1, *[6, 20] * 9])
    for agent in model._agents.values():
        np.testing.assert_allclose(agent.network_mean, means[1:].mean(axis=0), atol=0.15)
        np.testing.assert_allclose(agent.agent_variances**0.5, means[1:].std(axis=0), atol=0.15)
        np.testing.assert_allclose(agent.variances**0.5, 0.3, atol=0.06)
        assert agent.noise == pytest.approx(0.25, rel=0.1)


def test_two_levels_have_the_moments_of_the_joint_posterior():
    """Given the variances, an agent's mean and its tasks' effects are one Bayesian regression."""
    model = Hierarchical(n_agents=3, levels=2, fit_intercept=False)
    agents_that_differ(model, 1, [3, 3, 3], rows=2)
    agent = model._agents[0]
    agent.expect(agent.next_visit())
    rows = np.concatenate(agent.blocks)
    design = np.hstack([rows[:, :2], block_diag(*(block[:, :2] for block in agent.blocks))])
    prior = np.concatenate([agent.agent_variances, *[agent.variances] * 3])
    covariance = np.linalg.inv(design.T @ design / agent.noise + np.diag(1 / prior))
    surprises = rows[:, 2] - rows[:, :2] @ agent.network_mean
    effects = covariance @ design.T @ surprises / agent.noise
    squares = effects**2 + np.diag(covariance)
    residuals = np.sum((surprises - design @ effects) ** 2) + np.vdot(design @ covariance, design)
    sums = Sums.unpack(sum(agent.shares.values()), 2)
    np.testing.assert_allclose(agent.weights(1), agent.network_mean + effects[:2] + effects[4:6])
    np.testing.assert_allclose(agent.own_share[-2:], squares[:2])
    np.testing.assert_allclose(sums.squared_effects, squares[2:].reshape(3, 2).sum(axis=0))
    assert sums.squared_residuals == pytest.approx(residuals)


def test_two_levels_find_the_agents_means_for_two_classes_and_count_their_traffic():
    model = Hierarchical(n_agents=4, levels=2, classification=True, fit_intercept=False)
    means = agents_that_differ(model, 1, [10] * 4, 60, lambda rng, z: rng.random(60) < sigmoid(z))
    np.testing.assert_allclose([model._agents[a].mean for a in range(4)], means, atol=0.5)
    steps, em_steps, exchanges, directed_links, numbers = 10, 5, 20, 6, 6 * 2 + 6
    assert model.numbers_sent_ == steps * em_steps * exchanges * directed_links * numbers
