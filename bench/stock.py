"""Stock MLIR's route from a gpu.module to a code object, as the peer to compare with."""

from __future__ import annotations

import re
from pathlib import Path


class Stock:
    """Uses the LLVM and the device libs that `build` was configured with."""

    def __init__(self, build: Path, scratch: Path) -> None:
        site = dict(re.findall(r'(\w+) = r"(.*)"', (build / "test/lit.site.cfg.py").read_text()))
        if not site["device_libs_dir"]:
            raise SystemExit(f"error: {build} was built without ROCm")
        self.llvm = Path(site["llvm_tools_dir"])
        # Stock's pass looks for the libraries and the linker under one root.
        self.toolkit = scratch / "toolkit"
        (self.toolkit / "amdgcn").mkdir(parents=True)
        (self.toolkit / "llvm/bin").mkdir(parents=True)
        (self.toolkit / "amdgcn/bitcode").symlink_to(site["device_libs_dir"])
        (self.toolkit / "llvm/bin/ld.lld").symlink_to(self.llvm / "ld.lld")

    def command(self, chip: str, first_passes: str = "") -> list[str | Path]:
        """With our defaults: level 2, code object version 5 and the chip's own wave size."""
        wave64 = "true" if chip.startswith("gfx9") else "false"
        return [
            self.llvm / "mlir-opt",
            f"--pass-pipeline=builtin.module({first_passes}"
            f"rocdl-attach-target{{chip={chip} O=2 abi=500 wave64={wave64}}},"
            f"gpu.module(convert-scf-to-cf,convert-gpu-to-rocdl{{chipset={chip} runtime=HIP}},"
            f"reconcile-unrealized-casts),gpu-module-to-binary{{toolkit={self.toolkit}}})",
        ]
