import json

import numpy as np
import pytest

from lifelong import LifelongError
from lifelong.text.hashed import HashedText
from lifelong.text.kinds import text_encoder


def test_inner_products_are_those_of_word_counts():
    first, second, empty = HashedText(dimension=4096).encode(["I pay, I go", "i GO 2", "?"])
    assert first @ second == pytest.approx((2 + 1) / np.sqrt(6 * 3))
    assert not empty.any()


def test_letters_find_what_texts_without_spaces_share():
    texts = ["今天天气很好吗", "今天天气不好"]
    words, letters = (HashedText(unit=unit).encode(texts) for unit in ("words", "letters"))
    assert words[0] @ words[1] == 0 and letters[0] @ letters[1] > 0.3


def test_an_accent_counts_the_same_however_it_is_stored():
    joined, apart, without = HashedText().encode(["caf\u00e9", "cafe\u0301", "cafe"])
    assert (joined @ apart, joined @ without) == (1, 0)


def test_its_settings_make_it_again():
    encoder = HashedText(dimension=9, unit="letters")
    again = text_encoder(json.loads(json.dumps(encoder.settings())))
    np.testing.assert_array_equal(again.encode(["a text"]), encoder.encode(["a text"]))


@pytest.mark.parametrize("parameters", [{"dimension": 0}, {"unit": "syllables"}])
def test_bad_settings_are_refused(parameters):
    with pytest.raises(LifelongError, match=f"{next(iter(parameters))}: must be"):
        HashedText(**parameters)
