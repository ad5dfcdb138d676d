"""One small class for each kind of target. A likelihood is stored and passed by its name."""

from lifelong.errors import listed
from lifelong.likelihoods.base import Likelihood as Likelihood
from lifelong.likelihoods.bernoulli import Bernoulli
from lifelong.likelihoods.lognormal import LogNormal
from lifelong.likelihoods.multinomial import Multinomial
from lifelong.likelihoods.normal import Normal
from lifelong.likelihoods.poisson import Poisson
from lifelong.parameters import ParameterError

LIKELIHOODS = {kind.name: kind() for kind in (Normal, Bernoulli, Poisson, LogNormal)}
"""Those under which a model gives one value for a row."""

MULTINOMIAL = Multinomial()
EVERY_LIKELIHOOD = LIKELIHOODS | {MULTINOMIAL.name: MULTINOMIAL}

USUAL = ("normal", "bernoulli")
"""What a transfer method takes, unless it lists its own `likelihoods`. They are in the order of
`classification` false and true, which earlier releases had in place of a likelihood."""


def named(name: str | None, classification: bool = False) -> Likelihood:
    """The likelihood of this name, or without a name the one that `classification` implies."""
    name = name or USUAL[bool(classification)]
    if name not in EVERY_LIKELIHOOD:
        problem = f"must be one of {listed(EVERY_LIKELIHOOD)}, found {name!r}"
        raise ParameterError("likelihood", problem)
    if classification and not EVERY_LIKELIHOOD[name].has_classes:
        raise ParameterError("likelihood", f"is {name}, which is not for a target of two classes")
    return EVERY_LIKELIHOOD[name]


def check_taken(method: type, name: str) -> None:
    """Refuse a likelihood that a transfer method, built in or a user's own, does not take."""
    if name not in (taken := getattr(method, "likelihoods", USUAL)):
        problem = f"is {name}, and {method.__name__} takes only {listed(taken)}"
        raise ParameterError("likelihood", f"{problem}. Choose another method or likelihood.")
