"""Devices, streams and events."""

from __future__ import annotations

import contextlib
import ctypes
import os
import threading
import weakref
from collections.abc import Callable, Sequence
from types import TracebackType

import numpy as np
import numpy.typing as npt

from . import _runtime_api as api
from ._arrays import DeviceArray
from ._binary import Binary
from ._compile import compile
from ._errors import Error
from ._kernel import Module


class Device:
    """A GPU, or an emulated one. `kind` is "auto", "gpu" or "emulator".

    `verify` and `profile` are the defaults of its launches. The other keywords are the runtime's
    options, such as `chip`, `index`, `check` and `timeout`.
    """

    def __init__(
        self,
        kind: str | None = None,
        *,
        verify: bool = False,
        profile: bool = False,
        **options: object,
    ) -> None:
        self.verify, self.profile = verify, profile
        self._owned: dict[int, Callable[[], object]] = {}
        settings = api.get("options_create")
        try:
            for name, value in [("device", kind), *options.items()]:
                if value is not None:
                    word = os.fsencode(str(int(value) if isinstance(value, bool) else value))
                    api.call("options_set", settings, name.replace("_", "-").encode(), word)
            self._open_handle = api.get("device_open_with", settings)
        finally:
            api.invoke("options_destroy", settings)
        self._close = weakref.finalize(self, api.invoke, "device_close", self._open_handle)
        self._close.atexit = False
        self.name = api.text("device_name", self._handle)
        self.target = api.text("device_target", self._handle)
        """The target id to compile for, such as "gfx942:sramecc+:xnack-"."""
        self.chip = self.target.partition(":")[0]
        self.note = api.text("device_note", self._handle)
        """Why this is the emulator, if a GPU was looked for."""
        self.is_emulator = bool(api.get("device_query", self._handle, b"is_emulator"))
        self.wave_size = api.get("device_query", self._handle, b"wave_size")

    @property
    def _handle(self) -> int:
        self._check_open()
        return self._open_handle

    def _check_open(self) -> None:
        if not self._close.alive:
            raise Error("the device is closed")

    def _own(self, holder: object, release: Callable[[], object]) -> None:
        """Call `release` when `holder` is collected or the device is closed."""
        owned, key = self._owned, id(holder)

        def release_once() -> None:
            owned.pop(key, None)
            # A failure of the device is reported by the calls that wait for it.
            with contextlib.suppress(Error):
                release()

        owned[key] = finalizer = weakref.finalize(holder, release_once)
        finalizer.atexit = False

    def _wait(self, function: str, handle: int) -> None:
        """Make a blocking call such that Ctrl-C ends it, and cancels what the device runs."""
        if threading.current_thread() is not threading.main_thread():
            return api.call(function, handle)
        failures: list[Exception] = []
        finished = threading.Lock()
        finished.acquire()

        def wait() -> None:
            try:
                api.call(function, handle)
            except Exception as error:
                failures.append(error)
            finished.release()

        waiter = threading.Thread(target=wait, daemon=True)
        try:
            waiter.start()
            # A signal that reaches another thread, or comes just before, does not end the wait.
            while not finished.acquire(timeout=0.05):
                pass
        except BaseException:
            self.reset()
            if waiter.is_alive():
                waiter.join()
            raise
        if failures:
            raise failures[0]

    def __enter__(self) -> Device:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<hsaco.Device {self.name!r}, {self.target}>"

    def close(self) -> None:
        """Free its modules, arrays, streams and events, once their work is done."""
        if self._owned:
            with contextlib.suppress(Error):
                self.synchronize()
        for release in reversed(list(self._owned.values())):
            release()
        self._close()

    def reset(self) -> None:
        """Cancel what runs, and forget a `KernelError`. Modules and arrays stay."""
        api.call("device_reset", self._handle)

    def synchronize(self) -> None:
        self._wait("device_synchronize", self._handle)

    def compile(self, source: object, **options: object) -> Binary:
        """`hsaco.compile` for this device. For the emulator's reports it adds line tables."""
        return compile(source, **{"chip": self.target, "debug_info": self.is_emulator, **options})

    def load(self, binary: Binary | bytes) -> Module:
        return Module(self, binary if isinstance(binary, Binary) else Binary(bytes(binary)))

    def empty(self, shape: int | Sequence[int], dtype: npt.DTypeLike = np.float32) -> DeviceArray:
        return DeviceArray(self, shape, dtype)

    def zeros(self, shape: int | Sequence[int], dtype: npt.DTypeLike = np.float32) -> DeviceArray:
        array = self.empty(shape, dtype)
        array.fill(0)
        return array

    def to_device(self, values: npt.ArrayLike) -> DeviceArray:
        host = np.asarray(values)
        array = self.empty(host.shape, host.dtype.newbyteorder("="))
        array.copy_from(host)
        return array

    def stream(self, hip_stream: int | None = None) -> Stream:
        """A new stream, or one that is ordered with the HIP stream of this handle."""
        return Stream(self, hip_stream)

    def event(self) -> Event:
        return Event(self)


class _Resource:
    """A stream or an event, which ends with its device at the latest."""

    def __init__(self, device: Device, kind: str, handle: int) -> None:
        self.device, self._kind, self._open_handle = device, kind, handle
        device._own(self, lambda: api.invoke(f"{kind}_destroy", handle))

    @property
    def _handle(self) -> int:
        self.device._check_open()
        return self._open_handle

    @property
    def is_done(self) -> bool:
        return bool(api.get(f"{self._kind}_is_done", self._handle))

    def synchronize(self) -> None:
        self.device._wait(f"{self._kind}_synchronize", self._handle)


class Stream(_Resource):
    """Its work runs in order, and may overlap that of others."""

    def __init__(self, device: Device, hip_stream: int | None = None) -> None:
        if hip_stream is None:
            handle = api.get("stream_create", device._handle)
        else:
            handle = api.get("stream_wrap_hip", device._handle, hip_stream)
        super().__init__(device, "stream", handle)

    def record(self) -> Event:
        """A new event that stands for the work so far."""
        return Event(self.device).record(self)

    def wait(self, event: Event) -> None:
        """Make later work wait for what the event stands for now."""
        api.call("stream_wait_event", self._handle, event._handle)


class Event(_Resource):
    """A point in a stream."""

    def __init__(self, device: Device) -> None:
        super().__init__(device, "event", api.get("event_create", device._handle))

    def record(self, stream: Stream | None = None) -> Event:
        default = api.invoke("device_default_stream", self.device._handle)
        api.call("event_record", self._handle, stream._handle if stream else default)
        return self

    def milliseconds_since(self, start: Event) -> float:
        """Waits for both events."""
        start.synchronize()
        self.synchronize()
        milliseconds = ctypes.c_double()
        api.call("event_elapsed", start._handle, self._handle, ctypes.byref(milliseconds))
        return milliseconds.value
