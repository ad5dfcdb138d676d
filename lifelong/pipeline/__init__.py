"""The workflow: the plan of jobs, their steps, and running them."""

import os

# HDF5's locks fail on NFS, and files that are renamed into place need none.
os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")
