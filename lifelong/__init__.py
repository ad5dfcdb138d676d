"""Which way of carrying knowledge across a stream of related tasks works best?

The public modules are `lifelong.meta`, `lifelong.within`, `lifelong.collective` and
`lifelong.checks`. Importing the package itself loads none of them, so that jobs start quickly.
"""

from lifelong.errors import LifelongError as LifelongError

__version__ = "1.0.0"
