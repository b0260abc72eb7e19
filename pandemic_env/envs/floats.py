"""Observations as float32, as the Gymnasium and Stable-Baselines3 environments give them.

Both libraries keep the space's dtype when they normalise or store observations. With a uint8
space, a normalised observation would be truncated to whole numbers without any error.
"""

from typing import TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pandemic_env.engine.layout import Layout

FloatObservations: TypeAlias = NDArray[np.float32]


def float_space(layout: Layout) -> "spaces.Space[FloatObservations]":
    return spaces.Box(0, as_floats(layout.high), dtype=np.float32)


def as_floats(observations: NDArray[np.uint8]) -> FloatObservations:
    return observations.astype(np.float32)
