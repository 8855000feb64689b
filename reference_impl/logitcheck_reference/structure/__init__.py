"""Where every number goes. Written once, for arrays of floats, rationals, balls or polynomials."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
