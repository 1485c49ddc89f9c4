"""The one policy by which kernels are compiled and cached."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

Array: TypeAlias = NDArray[Any]

# Without numba's runtime, passing a tuple of arrays costs no reference counting. The price is
# that a kernel cannot allocate.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_CACHE = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("cbctt")) / "kernels"


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # numba reads this setting as it decorates, so other code in the process keeps its own.
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_CACHE / _source_hash(Path(inspect.getfile(function)).parent))
    try:
        return cast(F, numba.njit(function, nogil=True, cache=True, **_OPTIONS))
    finally:
        numba.config.CACHE_DIR = usual


def inline(function: F) -> F:
    """Compile a function that only kernels call. It becomes part of its caller."""
    return cast(F, numba.njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS))


def announce_compiling(say: Callable[[str], None]) -> AbstractContextManager[object]:
    """Within this context, say so once if a kernel has to be compiled."""
    return cast(
        AbstractContextManager[object], event.install_listener("numba:compile", _Herald(say))
    )


class _Herald(event.Listener):  # type: ignore[misc]
    def __init__(self, say: Callable[[str], None]) -> None:
        self._pending = [say]

    def on_start(self, _event: Any) -> None:
        if self._pending:
            self._pending.pop()("compiling the kernels, which happens once after installing")

    def on_end(self, _event: Any) -> None:
        """numba requires this method."""


@cache
def _source_hash(folder: Path) -> str:
    """A hash of all that a kernel in this folder may compile in.

    numba's own cache notices neither an edit to a callee in another file nor bounds checking.
    """
    here = Path(__file__).parent
    sources = sorted({*folder.glob("*.py"), *here.glob("*.py"), here.parent / "validator.py"})
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for source in sources:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
