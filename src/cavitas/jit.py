"""How Cavitas compiles with Numba. Importing this module is what loads Numba."""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import infer_getattr, make_overload_method_template
from numba.extending import overload, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

# Kernels never allocate, so reference counting (NRT) would be pure overhead.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@cache
def _digest(package: str) -> str:
    """Of the compiled code that a kernel of this subpackage can reach: its own, and that of lower layers.

    The processor is part of it. Numba's index tells processors apart too, but two machines that share a
    folder and compile at once could write their code to the same file.
    """
    root = Path(__file__).parent
    shared = Path(__file__), root / "graphs" / "pairing.py", *(root / "lanes").rglob("*.py")
    paths = sorted({*shared, *(root / package).rglob("*.py")})
    compiled = (text for text in map(Path.read_bytes, paths) if b"cavitas.jit" in text or b"numba" in text)
    processor = repr(cpu_target.target_context.codegen().magic_tuple()).encode()
    return hashlib.sha256(processor + b"".join(compiled)).hexdigest()[:12]


class _OptionalCache(FunctionCache):
    """A full disk, or files of another user, cost only the time to compile."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # Numba's own method also imports its whole compiler, which takes long
        with suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk if it can be."""
    # Numba's cache watches only the kernel's own file, and would miss a change to inlined code.
    function.__qualname__ += "_" + _digest(function.__module__.removeprefix("cavitas.").partition(".")[0])
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    try:
        dispatcher._cache = _OptionalCache(function)
    except RuntimeError:  # no folder is writable
        _notice.has_cache = False
    return dispatcher


def inline(function: Function) -> Function:
    """Let kernels call a function, whose body is compiled into them."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def outline(function: Function) -> Function:
    """Let kernels call a function that is compiled once: for long code that runs seldom."""
    return register_jitable(**_OPTIONS)(function)


_classes_by_method: dict[str, set[type]] = {}


def methods(named_tuple: Class) -> Class:
    """Let kernels call a named tuple's methods, inlined. Methods of one name must have one signature."""
    for name, method in vars(named_tuple).items():
        if getattr(method, "__module__", None) == named_tuple.__module__:
            if name not in _classes_by_method:
                _dispatch_by_class(name, method)
            _classes_by_method.setdefault(name, set()).add(named_tuple)
    return named_tuple


def _dispatch_by_class(name: str, pattern: Callable[..., Any]) -> None:
    """As Numba's `overload_method`, which would hide a field of this name in everyone's named tuples."""

    @wraps(pattern)
    def choose(self: Any, *_arguments: Any) -> Any:
        return getattr(self.instance_class, name)

    overload(choose, jit_options={"forceinline": True, **_OPTIONS}, strict=False)(choose)
    template: Any = make_overload_method_template(numba.types.BaseNamedTuple, name, choose, inline="never")

    @infer_getattr
    class OfOurClasses(template):
        def _resolve(self, owner: Any, attribute: str) -> Any:
            is_ours = owner.instance_class in _classes_by_method[name]
            return super()._resolve(owner, attribute) if is_ours else None


class _CompileNotice(event.Listener):
    """Explains the wait, once, when a kernel is not in the cache."""

    given, has_cache = False, True

    def on_start(self, started: event.Event) -> None:
        if self.given or not started.data["dispatcher"].py_func.__module__.startswith("cavitas."):
            return
        self.given, log = True, logging.getLogger("cavitas")
        if self.has_cache:
            log.info("Compiling kernels for this processor (up to 30 s); later runs load them from disk.")
        else:
            log.warning("Every run must compile its kernels; set NUMBA_CACHE_DIR to a writable folder.")

    def on_end(self, ended: event.Event) -> None:
        pass


_notice = _CompileNotice()
event.register("numba:compile", _notice)
