"""Streams of text tasks, made from the CLINC150 requests."""

import json
import math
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
TASKS, INTENTS = 70, 150
PAIRED_TEXTS, TRAINING_TEXTS, TEST_TEXTS = 50, 100, 30  # of each intent
CREDIT = (
    "The texts and their intents are CLINC150 (Larson et al. 2019; CC BY 3.0), written by crowd "
    "workers. Pairing the intents into tasks is lifelong's own construction."
)
CREDIT_OF_CLASSES = (
    "The texts and their intents are CLINC150 (Larson et al. 2019; CC BY 3.0), written by crowd "
    "workers. Its published training and test rows are used, without those that are out of scope."
)


@dataclass(kw_only=True)
class Intents(Recorded):
    """CLINC150 (Larson et al. 2019; CC BY 3.0): short requests, for 15 intents in 10 domains each.

    Within a domain, the intents are sorted and paired off, and the last is left over. A task is to
    tell the first `texts_per_intent` requests of one intent of a pair from those of the other.

    With `classes_per_task`, all intents are dealt to tasks, with the published test rows and the
    first `texts_per_intent` of the 100 published training rows of each.
    """

    texts_per_intent: Annotated[int, Interval(ge=1, le=150)] | None = None
    classes_per_task: Annotated[int, Interval(ge=1, le=INTENTS)] | None = None

    text_column: ClassVar[str] = "request"

    @property
    def likelihood(self) -> str:
        return "multinomial" if self.classes_per_task else "bernoulli"

    def size(self) -> Size:
        if self.classes_per_task:
            tasks = math.ceil(INTENTS / self.classes_per_task)
            return Size(tasks, INTENTS * (self._texts + TEST_TEXTS), 0)
        return Size(TASKS, TASKS * 2 * self._texts, 0)

    def distinct_texts(self) -> list[str]:
        return list(self._rows().texts)

    def load(self, seed: int) -> Stream:
        return self._stream(self._rows(), seed, self.classes_per_task)

    @property
    def _texts(self) -> int:
        """How many texts of each intent are learned from."""
        if self.classes_per_task:
            return min(self.texts_per_intent or TRAINING_TEXTS, TRAINING_TEXTS)
        return self.texts_per_intent or PAIRED_TEXTS

    def _rows(self) -> Rows:
        return self._rows_of_classes() if self.classes_per_task else self._rows_of_pairs()

    def _rows_of_classes(self) -> Rows:
        requests = _requests_by_intent()
        chosen = [each[: self._texts] + each[-TEST_TEXTS:] for each in requests.values()]
        texts, text_of_row = np.unique(chosen, return_inverse=True)
        intents, places = np.divmod(np.arange(text_of_row.size), self._texts + TEST_TEXTS)
        return Rows(
            features=np.empty((len(intents), 0)),
            targets=intents.astype(float),
            task_of_row=np.zeros_like(intents),
            names=["all intents"],
            feature_names=[],
            likelihood=self.likelihood,
            notes=[CREDIT_OF_CLASSES],
            texts=texts.tolist(),
            text_of_row=text_of_row.ravel(),
            class_names=list(requests),
            is_test=(places >= self._texts).astype(np.int64),
        )

    def _rows_of_pairs(self) -> Rows:
        """A task's rows take their texts from its two intents in turn."""
        requests, pairs = _requests_by_intent(), _pairs()
        row_texts = [
            requests[intent][i] for pair in pairs for i in range(self._texts) for intent in pair
        ]
        texts, text_of_row = np.unique(row_texts, return_inverse=True)
        rows = np.arange(len(row_texts))
        return Rows(
            features=np.empty((len(rows), 0)),
            targets=rows % 2.0,
            task_of_row=rows // (2 * self._texts),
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
    """Those for training, then those for validation, and then those for the test."""
    parts = _read("data_full.json")
    requests: dict[str, list[str]] = {}
    for text, intent in parts["train"] + parts["val"] + parts["test"]:
        requests.setdefault(intent, []).append(text)
    return requests


def _read(name: str) -> Any:
    return json.loads(fetch(f"{FOLDER}/{name}", SHA256[name]).read_bytes())
