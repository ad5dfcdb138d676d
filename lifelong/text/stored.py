"""The vectors of a dataset's texts as a NetCDF file, so that no text is encoded twice."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lifelong.arrays import Floats


class StoredVectors:
    """Stands in for the encoder that made `vectors`, a row for each of the distinct `texts`."""

    def __init__(self, texts: Sequence[str], vectors: Floats) -> None:
        self._row_of_text = {text: row for row, text in enumerate(texts)}
        self._vectors = vectors
        self.dimension: int = vectors.shape[1]

    def encode(self, texts: Sequence[str]) -> Floats:
        return self._vectors[[self._row_of_text[text] for text in texts]]

    def write(self, path: Path, attributes: Mapping[str, Any]) -> None:
        from lifelong import netcdf  # Planning imports this module, and has no need of NetCDF.

        variables = {
            # Without `object`, NumPy would pad every text to the length of the longest.
            "texts": ("text", np.array(list(self._row_of_text), dtype=object)),
            "vector": ("text dimension", self._vectors),
        }
        netcdf.write(path, variables, attributes)


def read_vectors(path: Path) -> StoredVectors:
    from lifelong import netcdf

    with netcdf.open_file(path) as file:
        return StoredVectors(file["texts"][:], file["vector"][:])
