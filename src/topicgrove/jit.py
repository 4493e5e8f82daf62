"""The one way in which kernels are compiled.

Kernels are serial and release the GIL; `Workers` runs them side by side.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, event
from numba.core.runtime import rtsys

from topicgrove.progress import log

F = TypeVar("F", bound=Callable[..., Any])

# Everything in fastmath but the promise that no NaN or infinity occurs.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz", "afn"}
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}
_OPTIONS["no_cfunc_wrapper"] = True  # no kernel is passed as a function pointer, so this only costs compile time


def kernel(function: F) -> F:
    """Compile `function` on its first call and keep the machine code on disk, if Numba has a place for it."""
    compiled = numba.njit(**_OPTIONS)(function)
    # Neither the package's folder nor the user's cache may be writable.
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)
    return cast(F, compiled)


class _Cache(caching.FunctionCache):
    """Numba's own watches only the kernel's file, and readies the whole compiler before it loads anything.

    Machine code on plain arrays and numbers needs only the runtime. Hashed containers would need more.
    """

    def _index_key(self, sig: Any, codegen: Any) -> tuple:
        digest = hashlib.sha256(b"".join([_source(__file__), *_ingredients(self._py_func)]))
        return *super()._index_key(sig, codegen), digest.hexdigest()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def _ingredients(function: Any) -> Iterator[bytes]:
    """The constants and the callees that are compiled into a kernel, whichever file they come from."""
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if np.isscalar(value):
            yield f"{name}={value!r}".encode()
        elif callee := getattr(value, "__wrapped__", None):  # a kernel or an intrinsic
            yield _source(callee.__code__.co_filename)
            yield from _ingredients(callee)


@cache
def _source(file: str) -> bytes:
    return hashlib.sha256(Path(file).read_bytes()).digest()


@cache
def _announce_compiling(is_kept: bool) -> None:
    again = "on the first run only" if is_kept else "on every run, unless NUMBA_CACHE_DIR names a writable folder"
    log.info("Compiling for this processor. That takes some seconds, %s.", again)


class _CompileListener(event.Listener):
    def on_start(self, event: event.Event) -> None:
        compiled = event.data["dispatcher"]
        if compiled.py_func.__module__.startswith("topicgrove."):
            _announce_compiling(compiled.stats.cache_path is not None)

    def on_end(self, event: event.Event) -> None:
        pass


event.register("numba:compile", _CompileListener())
