import hashlib
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike


class Memo:
    """Remembers a network's last few results, so that going through a feature's candidates runs it only once."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: dict[bytes, np.ndarray] = {}

    def get(self, compute: Callable[[], np.ndarray], *inputs: ArrayLike) -> np.ndarray:
        """Return `compute()`, which must follow from the `inputs` alone. Do not write to the result."""
        key = hashlib.sha256(
            b"".join(b"%r%b" % (np.shape(each), np.asarray(each).tobytes()) for each in inputs)
        ).digest()
        if (result := self._results.get(key)) is None:
            result = compute()
            self._results = dict([*self._results.items(), (key, result)][-self._size :])
        return result
