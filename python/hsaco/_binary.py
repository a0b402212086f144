"""A compiled image, and what its kernels use."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from . import _workers
from ._errors import Diagnostic, Error


@dataclass(frozen=True)
class KernelInfo:
    name: str
    target: str
    signature: tuple[str, ...] | None
    """The MLIR types of its arguments. None for code from another compiler."""
    vgprs: int
    agprs: int
    sgprs: int
    vgpr_spills: int
    sgpr_spills: int
    lds_bytes: int
    scratch_bytes: int
    occupancy: int
    """The waves that one SIMD holds, at the largest block."""
    wave_size: int
    max_block_size: int


def _describe(kernel: dict[str, Any], target: str) -> KernelInfo:
    signature = tuple(kernel["signature"]) if "signature" in kernel else None
    known: dict[str, Any] = {**kernel, "target": target, "signature": signature}
    return KernelInfo(**{field.name: known[field.name] for field in dataclasses.fields(KernelInfo)})


@dataclass(frozen=True, repr=False)
class Binary:
    """A code object or a bundle. `Binary(image)` takes one from any compiler."""

    image: bytes
    diagnostics: tuple[Diagnostic, ...] = dataclasses.field(default=(), compare=False)
    """The compiler's warnings and remarks."""
    origin: _workers.Request | None = dataclasses.field(default=None, compare=False)

    def __bytes__(self) -> bytes:
        return self.image

    def __repr__(self) -> str:
        return f"<hsaco.Binary of {len(self.image)} bytes>"

    @cached_property
    def targets(self) -> dict[str, dict[str, KernelInfo]]:
        """The kernels for each target id."""
        succeeded, listing, diagnostics = _workers.in_process().inspect(self.image)
        if not succeeded:
            raise Error(Diagnostic(*diagnostics[0]).message)
        targets: dict[str, dict[str, KernelInfo]] = {}
        for entry in json.loads(listing)["objects"]:
            kernels = targets.setdefault(entry["target"], {})
            for kernel in entry["kernels"]:
                kernels.setdefault(kernel["name"], _describe(kernel, entry["target"]))
        return targets

    @property
    def kernels(self) -> dict[str, KernelInfo]:
        """Those of the first target."""
        return next(iter(self.targets.values()))

    @cached_property
    def assembly(self) -> str:
        """Made when first asked for, by compiling again."""
        if self.origin is None:
            raise Error("only a binary from hsaco.compile has its assembly")
        request = dataclasses.replace(self.origin, options=(*self.origin.options, "emit=asm"))
        return _workers.run(request)[0].decode(errors="replace")
