"""The workflow: config, the plan of jobs, the cache, job entry points and the command."""

import os

# HDF5's locks fail on NFS, and files that are renamed into place need none.
os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")
