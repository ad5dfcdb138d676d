"""A stream of two-class text tasks, made from the CLINC150 requests."""

import json
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from annotated_types import Interval

from lifelong.datasets.published import HOST, fetch
from lifelong.tasks.stream import Recorded, Rows, Size, Stream

FOLDER = f"{HOST}/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data"
SHA256 = {
    "data_full.json": "36923c3705a59e08fe9c3883d8bc2dd966ef93e22cb78ac41171782a698d56e0",
    "domains.json": "b947b579d3b8e74b06f93b01083d8efaff2888b43a3e362533bd88a6e1211b3a",
}
TASKS = 70
CREDIT = (
    "The texts and their intents are CLINC150 (Larson et al. 2019; CC BY 3.0), written by crowd "
    "workers. Pairing the intents into tasks is lifelong's own construction."
)


@dataclass(kw_only=True)
class Intents(Recorded):
    """CLINC150 (Larson et al. 2019; CC BY 3.0): short requests, for 15 intents in 10 domains each.

    Within a domain, the intents are sorted and paired off, and the last is left over. A task is to
    tell the first `texts_per_intent` requests of one intent of a pair from those of the other.
    """

    texts_per_intent: Annotated[int, Interval(ge=1, le=150)] = 50

    likelihood: ClassVar[str] = "bernoulli"
    text_column: ClassVar[str] = "request"

    def size(self) -> Size:
        return Size(TASKS, TASKS * 2 * self.texts_per_intent, 0)

    def distinct_texts(self) -> list[str]:
        return list(self._rows().texts)

    def load(self, seed: int) -> Stream:
        return self._stream(self._rows(), seed)

    def _rows(self) -> Rows:
        """A task's rows take their texts from its two intents in turn."""
        requests, pairs = _requests_by_intent(), _pairs()
        row_texts = [
            requests[intent][i]
            for pair in pairs
            for i in range(self.texts_per_intent)
            for intent in pair
        ]
        texts, text_of_row = np.unique(row_texts, return_inverse=True)
        rows = np.arange(len(row_texts))
        return Rows(
            features=np.empty((len(rows), 0)),
            targets=rows % 2.0,
            task_of_row=rows // (2 * self.texts_per_intent),
            names=[" or ".join(pair) for pair in pairs],
            feature_names=[],
            likelihood=self.likelihood,
            notes=[CREDIT],
            texts=texts.tolist(),
            text_of_row=text_of_row,
        )


def _pairs() -> list[tuple[str, str]]:
    domains = [sorted(intents) for intents in _read("domains.json").values()]
    return [pair for names in domains for pair in zip(names[::2], names[1::2], strict=False)]


def _requests_by_intent() -> dict[str, list[str]]:
    parts = _read("data_full.json")
    requests: dict[str, list[str]] = {}
    for text, intent in parts["train"] + parts["val"] + parts["test"]:
        requests.setdefault(intent, []).append(text)
    return requests


def _read(name: str) -> Any:
    return json.loads(fetch(f"{FOLDER}/{name}", SHA256[name]).read_bytes())
