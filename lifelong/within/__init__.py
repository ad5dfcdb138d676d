"""Learning within a task: online learners, their losses, and the best predictor in hindsight.

An import of a learner is also its registry line: the file's name is its `kind` in a config.
"""

from lifelong.within.base import Learner as Learner
from lifelong.within.ewa import EWA as EWA
from lifelong.within.ogd import OGD as OGD
from lifelong.within.ridge import OnlineRidge as OnlineRidge
