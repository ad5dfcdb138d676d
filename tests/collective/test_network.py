import numpy as np
import pytest

from lifelong import LifelongError
from lifelong.collective import CoLLA, Hierarchical, Network
from lifelong.collective.consensus import Consensus
from lifelong.collective.graphs import make_graph
from lifelong.collective.links import Faults
from lifelong.datasets.synthetic import Planted

GRAPHS = ["line", "star", "complete", "random", [(0, 3), (3, 1), (1, 2), (2, 4), (5, 4), (0, 5)]]
FAULTS = [Faults(), Faults(0.5), Faults(0.5, 20), Faults(awake=0.5), Faults(0.3, 5, 0.6)]
TASKS = list(Planted(tasks=15).load(0).read(0, 15))


@pytest.mark.parametrize("graph", GRAPHS, ids=lambda graph: str(graph)[:8])
@pytest.mark.parametrize("faults", FAULTS)
def test_consensus_reaches_the_centralised_solution(graph, faults):
    rng = np.random.default_rng(0)
    factors, right_sides = rng.standard_normal((6, 4, 2)), rng.standard_normal((6, 4))
    hessians = factors @ factors.swapaxes(1, 2) + 0.5 * np.eye(4)
    network = Consensus(np.ones(4), n_agents=6, graph=graph, **vars(faults))
    network.set_problem(hessians, right_sides, 0.5)
    network.exchange(3000)
    central = np.linalg.solve(hessians.sum(axis=0), right_sides.sum(axis=0))
    np.testing.assert_allclose(network.estimates, np.tile(central, (6, 1)), atol=1e-8)


@pytest.mark.parametrize("faults", FAULTS)
def test_averaging_keeps_the_mean_and_reaches_it(faults):
    values = np.random.default_rng(0).standard_normal((6, 2, 3))
    network, mean = Network(6, "star", **vars(faults)), values.mean(axis=0)
    np.testing.assert_allclose(network.average(values, 2).mean(axis=0), mean)
    np.testing.assert_allclose(network.average(values, 1000), [mean] * 6, atol=1e-9)


@pytest.mark.parametrize("faults", FAULTS)
def test_messages_averaging_and_consensus_meet_the_same_failures(faults):
    links = {"n_agents": 6, "graph": "random", "random_state": 3, **vars(faults)}
    sending, averaging, admm = Network(**links), Network(**links), Consensus(np.ones(2), **links)
    messages = np.arange(12.0).reshape(6, 2)
    heard = [inbox for _ in range(50) for inbox in sending.send(messages)]
    averaging.average(messages, 50)
    admm.set_problem(np.tile(np.eye(2), (6, 1, 1)), messages, 1)
    admm.numbers_sent = 0
    admm.exchange(50)
    assert sending.numbers_sent == 2 * sum(map(len, heard))
    assert sending.numbers_sent == averaging.numbers_sent == admm.numbers_sent
    assert all((got == messages[sender]).all() for box in heard for sender, got in box.items())


def test_a_network_refuses_bad_settings_and_missing_messages():
    with pytest.raises(LifelongError, match="link_failure: must be at least 0 and below 1"):
        Network(3, link_failure=1)
    with pytest.raises(LifelongError, match="each of 3 agents, and found 2"):
        Network(3).send([1, 2])


def two_agents(faults):
    network = Consensus(np.zeros(1), n_agents=2, **vars(faults))
    network.set_problem(np.full((2, 1, 1), 50.0), np.array([[0.0], [100.0]]), 1e-4)
    return network


@pytest.mark.parametrize(
    ("faults", "working"),
    [(Faults(0.7), 0.3), (Faults(awake=0.5), 0.25), (Faults(0.5, 3, 0.8), 0.32)],
)
def test_only_a_working_link_between_waking_agents_carries_numbers(faults, working):
    network = two_agents(faults)
    network.exchange(3000)
    assert network.numbers_sent / (2 * 3000) == pytest.approx(working, abs=0.04)


def test_no_news_crosses_a_link_that_is_down():
    network = two_agents(Faults(link_failure=1 - 1e-12))
    network.exchange(50)
    assert network.estimates[0] == 0 and network.estimates[1] > 1


def test_a_sleeping_agent_keeps_its_estimate():
    network = two_agents(Faults(awake=1e-12))
    network.exchange(50)
    assert not network.estimates.any()


def test_a_link_stays_up_or_down_for_its_lifetime():
    network, sent = two_agents(Faults(0.5, link_lifetime=10)), []
    for _ in range(20):
        before = network.numbers_sent
        network.exchange(10)
        sent.append(network.numbers_sent - before)
    assert set(sent) == {0, 20}


def test_converged_colla_minimises_the_mean_loss_of_all_steps_plus_the_penalty():
    model = CoLLA(n_agents=3, rounds=2000, fit_intercept=False)
    for task, (x, y) in enumerate(TASKS):
        model.partial_fit(x, y, task)
    dictionary = model.dictionaries_[0]
    gradient = model.shrinkage * dictionary
    for (_, code), (x, y) in zip(model._codes, TASKS, strict=True):
        theta = code @ dictionary
        gradient += np.outer(code, x.T @ (x @ theta - y) / len(y) + model.ridge * theta) / 15
    np.testing.assert_allclose(gradient, 0, atol=1e-7)


def after_one_step(model, far_scale):
    for agent, (x, y) in enumerate(TASKS[:6]):
        model.partial_fit(x * (far_scale if agent == 5 else 1), y, agent)
    return np.array([model.coefficients(agent) for agent in range(6)])


@pytest.mark.parametrize("rounds", [2, 3, 4, 5])
def test_news_travels_one_link_a_round_in_colla(rounds):
    first, second = (after_one_step(CoLLA(n_agents=6, rounds=rounds), scale) for scale in (1, 3))
    assert list((first != second).any(axis=1)) == [5 - agent <= rounds for agent in range(6)]


@pytest.mark.parametrize("exchanges", [1, 3])
def test_news_travels_one_link_an_exchange_in_the_hierarchical_model(exchanges):
    options = {"n_agents": 6, "em_steps": 1, "exchanges": exchanges}
    first, second = (after_one_step(Hierarchical(**options), scale) for scale in (1, 3))
    assert list((first != second).any(axis=1)) == [5 - agent <= exchanges for agent in range(6)]


def test_converged_colla_is_the_same_on_every_graph_with_a_last_step_that_is_not_full():
    dictionaries = []
    for graph in GRAPHS:
        model = CoLLA(n_agents=6, graph=graph, rounds=3000)
        for task, (x, y) in enumerate(TASKS):
            model.partial_fit(x, y, task)
        model.end_step()
        dictionaries += list(model.dictionaries_)
        assert model.consensus_distances(5000)[-1] < 1e-9
    assert np.ptp(dictionaries, axis=0).max() < 1e-7


def test_every_number_sent_is_counted():
    model = CoLLA(n_agents=6, rounds=4, atoms=2)
    after_one_step(model, 1)
    assert model.numbers_sent_ == 2 * 5 * (1 + 4 * 2 * 11)


def test_graphs_have_their_numbers_of_links():
    assert [len(make_graph(graph, 8, 0).edges) for graph in GRAPHS[:4]] == [7, 7, 28, 14]


def test_a_disconnected_graph_is_refused_with_its_components():
    with pytest.raises(LifelongError, match=r"\{0, 2\}, \{1, 3\}, \{4\}"):
        CoLLA(n_agents=5, graph=[(0, 2), (3, 1)])
