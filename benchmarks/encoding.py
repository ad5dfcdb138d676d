"""Encoding the texts of `intents`, beside calling sentence-transformers directly.

Needs the extra `text`. Give a number to encode only so many of the 7,000 texts.
"""

from timing import seconds, show  # isort: skip

import os
import sys

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from lifelong.datasets.intents import Intents
from lifelong.text.pretrained import PretrainedEncoder

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def compare(texts: list[str], threads: int) -> None:
    """Both sides load the model, and ours also finds and hashes its files."""

    def direct() -> None:
        torch.set_num_threads(threads)
        SentenceTransformer(MODEL, device="cpu", local_files_only=True).encode(texts)

    def ours() -> None:
        encoder = PretrainedEncoder(model=MODEL)
        encoder.settings()
        encoder.encode(texts, threads)
        encoder.notes(texts)

    base, time = np.min([(seconds(direct), seconds(ours)) for _ in range(2)], axis=0)
    work = f"{len(texts):,} texts, {threads} thread{'s' * (threads > 1)}"
    show(f"{work}: sentence-transformers", base)
    show(f"{work}: lifelong", time, f"{time / base:.2f}x the library")


if __name__ == "__main__":
    PretrainedEncoder(model=MODEL).settings()  # downloads the model, if need be
    all_texts = Intents().distinct_texts()
    count = int(sys.argv[1]) if sys.argv[1:] else len(all_texts)
    for threads in sorted({1, min(4, os.cpu_count() or 1)}):
        compare(np.random.default_rng(0).permutation(all_texts)[:count].tolist(), threads)
