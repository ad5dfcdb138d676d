"""Weights that many series learn together."""


class Shared:
    """Three learners weigh the experts for a series, and a fourth weighs those three.

    - *Common* weights g are ML-Poly's, fed at each time the sum of the losses of all series.
    - *Adapted* weights are BOA's within the series, from the prior 0.95 g + 0.05 / K.
    - The series' *own* weights are ML-Poly's on it alone, for a series that is unlike the rest.
    - BOA within the series mixes the three, from equal shares.

    A row's losses are divided by the mean loss of its series' experts so far, so that every series
    counts alike, whatever its units. BOA has a range for each expert. The arithmetic is
    `kernel.play_shared`, and each horizon is learned on its own.
    """

    label = "Shared"
    description = "Learns weights across all series, which each series then adapts to itself."
    style = 14
    randomised = False

    def __init__(self, *_: object) -> None:
        """Every algorithm is given the table's size and a generator. This one needs neither."""
