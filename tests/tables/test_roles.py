"""A table's likelihood, exposure and agents."""

import numpy as np
import pytest

from lifelong import LifelongError
from lifelong.tasks.file import open_tasks, write_tasks
from tests.tables.examples import content, csv, load, shops

X = [0.5, 2.5, 1.5] * 4
OWNERS = "uuuuvvvvuuuu"
COUNTS = {"likelihood": "poisson", "exposure_column": "weeks"}


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_exposures_row_numbers_and_agents_follow_their_rows_into_the_task_file(
    save, tmp_path, seed
):
    path = save("Title\n" + shops(x=X, weeks=range(1, 13), owner=OWNERS, revenue=range(12)))
    write_tasks(
        tmp_path / "t.nc", load(path, seed, shuffle=True, agent_column="owner", **COUNTS), {}
    )
    with open_tasks(tmp_path / "t.nc") as stream:
        counts = np.array(content(stream)[3])
    assert (stream.likelihood, stream.feature_names) == ("poisson", ["x"])
    np.testing.assert_array_equal(stream.exposure, counts + 1)
    np.testing.assert_array_equal(stream.row_in_table, counts + 3)
    owners = [stream.agent_names[agent] for agent in stream.agent_of_task]
    assert dict(zip(stream.names, owners, strict=True)) == {"A": "u", "B": "v", "C": "u"}


@pytest.mark.parametrize("given", [None, "bernoulli", "normal", "poisson"])
def test_two_values_are_classes_unless_the_likelihood_says_otherwise(save, given):
    stream = load(save(shops(x=X, revenue=[0, 3] * 6)), likelihood=given)
    assert stream.likelihood == (given or "bernoulli")
    assert max(content(stream)[3]) == (1 if stream.likelihood == "bernoulli" else 3)


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"owner": "uuuuvvuvuuuu"}, {"agent_column": "owner"}, "row 8.*second agent.*'v'.*row 6"),
        ({"revenue": range(-1, 11)}, {"likelihood": "poisson"}, "row 2.*'-1' is negative"),
        ({"revenue": range(12)}, {"likelihood": "lognormal"}, "row 2.*'0' is not positive"),
        ({"revenue": "ny" * 6}, {"likelihood": "poisson"}, "'n' is not a number"),
        ({"revenue": range(12)}, {"likelihood": "bernoulli"}, "two values.*has 12"),
        ({"weeks": [1, 0, 2] * 4, "revenue": range(12)}, COUNTS, "row 3, column 'weeks'.*positive"),
        ({"weeks": [1, "", 2] * 4, "revenue": range(12)}, COUNTS, "row 3, column 'weeks'"),
        ({"weeks": X}, {"exposure_column": "weeks"}, "is for counts"),
    ],
)
def test_a_cell_that_its_role_rules_out_is_named(save, columns, settings, message):
    with pytest.raises(LifelongError, match=message):
        load(save(shops(x=X, **columns)), **settings)


RNG = np.random.default_rng(0)
SITES, WEEKS = np.arange(200) % 8, RNG.uniform(10, 200, 200).round(1)
CASES = RNG.poisson(WEEKS * RNG.uniform(0.1, 0.3, 8)[SITES])


@pytest.mark.parametrize("weeks", [np.log(WEEKS), 1 / WEEKS, WEEKS[::-1]])
def test_counts_that_are_plainly_not_proportional_to_the_exposure_are_asked_about(save, weeks):
    path = save(csv(shop=SITES, weeks=weeks, revenue=CASES))
    with pytest.raises(LifelongError, match="not proportional to the exposure 'weeks'"):
        load(path, **COUNTS)
    assert load(path, features=["weeks"], **COUNTS).feature_names == ["weeks"]


@pytest.mark.parametrize("power", [1, 2])
def test_an_exposure_needs_no_feature_and_no_exact_proportion(save, power):
    stream = load(save(csv(shop=SITES, weeks=WEEKS**power, revenue=CASES)), **COUNTS)
    assert (stream.feature_names, stream.sizes.sum()) == ([], 200)


def test_a_row_with_no_exposure_or_a_negative_count_is_dropped_when_asked(save):
    path = save(shops(x=X, weeks=[0, *range(1, 12)], revenue=[*range(11), -1]))
    assert content(load(path, bad_rows="drop", **COUNTS))[3] == list(range(1, 11))
