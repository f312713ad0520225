"""Names for the kinds of array that many modules pass around."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int32]
Signs: TypeAlias = NDArray[np.int8]  # spins, each +1 or -1
