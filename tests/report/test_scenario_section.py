import pytest

from lifelong.report.scenarios.section import scenario_section
from tests.report import results


@pytest.mark.parametrize(
    ("finals", "words"),
    [
        ({"a": [9, 9.1, 9], "b": [1, 1, 1.1]}, "(1.03 ± 0.14), by more than chance."),
        ({"a": [1, 1, 30], "b": [1, 1, 1]}, "but the lead over a may be chance."),
        ({"a": [9], "b": [1]}, "but the lead over a may be chance."),
        ({"a": [0, 0, 0], "b": [0, 0, 0]}, "a and b tie for the least meta-regret (0)."),
        ({"a": [1, 2, 3]}, "over 40 tasks, with a meta-regret of 2.0 ± 2.5."),
    ],
)
def test_the_answer_is_true_of_wins_ties_and_doubts_and_holds_no_advice(tmp_path, finals, words):
    section = scenario_section(results.scenario(tmp_path, finals))
    assert section.answer[0].endswith(words)
    assert section.advice == ["Add more seeds to show smaller differences."]
    assert "Add" not in " ".join(section.answer + section.confidence)
