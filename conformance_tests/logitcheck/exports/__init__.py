"""Reading a fit that other software exported. Labels are matched as text, and never evaluated.

grid → coefficients (with terms and logits) → search (over bases) → claim → covariance
"""

import os

import numpy as np
import pandas as pd

Exported = pd.DataFrame | pd.Series | np.ndarray | str | os.PathLike[str]
