"""Whole online methods: each predicts a row, learns from it, and carries what it likes.

An import of a method is also its registry line: the file's name is its `kind` in a config.
"""

from lifelong.within.methods.alone import Alone as Alone
from lifelong.within.methods.aruba import ARUBA as ARUBA
from lifelong.within.methods.base import OnlineMethod as OnlineMethod
from lifelong.within.methods.biased_regularisation import (
    BiasedRegularisation as BiasedRegularisation,
)
from lifelong.within.methods.learned_prior import LearnedPrior as LearnedPrior
from lifelong.within.methods.reptile import Reptile as Reptile
