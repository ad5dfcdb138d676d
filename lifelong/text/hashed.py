"""Text as hashed counts of its words, which needs no model and no vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal
from unicodedata import normalize

from annotated_types import Interval

from lifelong.arrays import Floats
from lifelong.parameters import ParameterError, check_ranges

Dimension = Annotated[int, Interval(ge=1, le=4096)]
Unit = Literal["words", "letters"]

ANALYSERS: dict[str, dict[str, Any]] = {
    "words": {"token_pattern": r"\w+"},  # scikit-learn's own pattern drops words of one letter
    "letters": {"analyzer": "char_wb", "ngram_range": (3, 5)},
}


@dataclass(eq=False, kw_only=True)
class HashedText:
    """Counts of words, or of runs of 3 to 5 `letters`, hashed into `dimension` signed sums.

    Letter case is ignored, and so is whether an accent is stored apart from its letter. Each vector
    has unit length, or is zero if its text has no word.

    >>> first, second = HashedText().encode(["Pay my bill", "my bill, pay!"])
    >>> round(float(first @ second), 6)
    1.0
    """

    dimension: Dimension = 512
    unit: Unit = "words"

    def __post_init__(self) -> None:
        check_ranges(type(self), vars(self))
        if self.unit not in ANALYSERS:
            raise ParameterError("unit", f"must be words or letters, found {self.unit!r}")

    def settings(self) -> dict[str, Any]:
        return {"kind": "hashed_text", "dimension": self.dimension, "unit": self.unit}

    def encode(self, texts: Sequence[str]) -> Floats:
        from sklearn.feature_extraction.text import HashingVectorizer

        hashing = HashingVectorizer(n_features=self.dimension, **ANALYSERS[self.unit])
        return hashing.transform(normalize("NFC", text) for text in texts).toarray()
