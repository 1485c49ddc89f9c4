"""Random orders in which an instance's place does not depend on which others there are."""

import hashlib

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def lots(names: pd.Series, *seeds: object) -> NDArray[np.uint64]:
    """A random number for each name, fixed by that name and the seeds alone."""
    key = hashlib.sha256(" ".join(map(str, seeds)).encode()).hexdigest()[:16]
    return pd.util.hash_array(names.to_numpy(dtype=object), hash_key=key)
