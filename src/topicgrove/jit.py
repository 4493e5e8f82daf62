"""The one way in which kernels are compiled.

Kernels are serial and release the GIL; `Workers` runs them side by side. Numba's cache misses edits to a callee in
another file, so a kernel calls only kernels of its own file.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from topicgrove.progress import log

F = TypeVar("F", bound=Callable[..., Any])

# Everything in fastmath but the promise that no NaN or infinity occurs.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz", "afn"}
_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}
_OPTIONS["no_cfunc_wrapper"] = True  # no kernel is passed as a function pointer, so this only costs compile time


def kernel(function: F) -> F:
    """Compile `function` on its first call and keep the machine code on disk."""
    return cast(F, numba.njit(**_OPTIONS)(function))


@cache
def _announce_compiling() -> None:
    log.info("Compiling for this processor. That takes some seconds, on the first run only.")


class _CompileListener(event.Listener):
    def on_start(self, event: event.Event) -> None:
        if event.data["dispatcher"].py_func.__module__.startswith("topicgrove."):
            _announce_compiling()

    def on_end(self, event: event.Event) -> None:
        pass


event.register("numba:compile", _CompileListener())
