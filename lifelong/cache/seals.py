"""A seal shows that a cached file is whole, unaltered, and the result of the job that it names.

The seal is one line of JSON after the file's NetCDF content, where NetCDF's readers do not look.
Being part of the file, it stays with it when a results folder is copied or moved.
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

import xxhash

from lifelong.atomic import writing

MARK = b"\nlifelong seal "
LONGEST_SEAL = 2**14
CHUNK_BYTES = 2**18


class Seal(NamedTuple):
    """`job` is the job's hash, and `size` and `xxh3` are those of the file before the seal.

    `versions` repeats the file's attribute, since a seal is much quicker to read. `reads` names the
    records of `cache.reads` that the result rests on, and `tasks` the task file that the job read.
    """

    job: str
    size: int
    xxh3: str
    versions: dict[str, str]
    reads: list[str]
    tasks: str | None


def seal(
    path: Path, job_hash: str, versions: dict[str, str], reads: list[str], tasks: str | None
) -> None:
    size = path.stat().st_size
    fields = Seal(job_hash, size, _checksum(path, size), versions, reads, tasks)
    with writing(path), path.open("ab") as file:
        file.write(MARK + json.dumps(fields._asdict()).encode())


def read_seal(path: Path) -> Seal | None:
    """None if the file was cut short or has no seal."""
    with path.open("rb") as file:
        start = file.seek(max(0, file.seek(0, os.SEEK_END) - LONGEST_SEAL))
        before, _, text = file.read().rpartition(MARK)
    try:
        found = Seal(**json.loads(text))
    except (ValueError, TypeError):
        return None
    return found if found.size == start + len(before) else None


def is_intact(path: Path) -> bool:
    """The full check, which reads the whole file and finds any altered byte."""
    found = read_seal(path)
    return found is not None and found.xxh3 == _checksum(path, found.size)


def _checksum(path: Path, size: int) -> str:
    checksum = xxhash.xxh3_128()
    with path.open("rb", buffering=0) as file:
        for start in range(0, size, CHUNK_BYTES):
            checksum.update(file.read(min(CHUNK_BYTES, size - start)))
    return checksum.hexdigest()
