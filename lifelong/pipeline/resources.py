"""What a job asks of a cluster, from an estimate of its size.

Estimates assume a machine several times slower than the one in docs/measurements.md.
"""

import math
from dataclasses import dataclass

SNAKEMAKE_MB = 300  # On a cluster, a Snakemake process runs beside each job.


@dataclass(frozen=True)
class Needs:
    """`values` is how many doubles the job holds at once, and `base_mb` is for its libraries."""

    seconds: float = 1
    values: float = 0
    base_mb: int = 500
    threads: int = 1
    disk_bytes: int = 0

    @property
    def mem_mb(self) -> int:
        return SNAKEMAKE_MB + self.base_mb + math.ceil(8e-6 * self.values)

    @property
    def minutes(self) -> int:
        """The estimate, with at least half a minute more for starting up."""
        return math.ceil((30 + self.seconds) / 60)
