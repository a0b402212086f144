"""Builds the libraries and tools into the wheel, with all of LLVM that they load."""

from __future__ import annotations

import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py
from wheel.bdist_wheel import bdist_wheel

ROOT = Path(__file__).resolve().parent
BUILD = ROOT / "build"
TOOLS = ["hsaco-compile", "hsaco-emulate", "hsaco-inspect", "hsaco-opt", "mlir-rocm-runner"]
LIBRARIES = ["libhsaco_compiler.so", "libhsaco_runtime.so", "hsaco-emulator/libhsa-runtime64.so.1"]
# The runner opens these, for programs that print.
PRINT_HELPERS = ["libmlir_c_runner_utils.so.22.1", "libmlir_runner_utils.so.22.1"]
ON_EVERY_SYSTEM = re.compile(r"lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+|z)\.so")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def needed_by(binary: Path) -> dict[str, Path]:
    found = re.findall(r"^\s*(\S+) => (/.*) \(0x", output_of("ldd", binary), re.M)
    return {name: Path(path) for name, path in found if not ON_EVERY_SYSTEM.match(name)}


def notices_of(library: Path) -> list[Path]:
    """The licence of the Debian package that has this file."""
    if not shutil.which("dpkg-query"):
        return []
    owners = subprocess.run(["dpkg-query", "-S", library.resolve().name], capture_output=True)
    packages = re.findall(r"^([^:\s]+)", owners.stdout.decode(), re.M)
    return [path for name in packages for path in Path("/usr/share/doc", name).glob("copyright")]


def bundle(native: Path) -> None:
    own = [f"bin/{tool}" for tool in TOOLS] + [f"lib/{library}" for library in LIBRARIES]
    files = {name: BUILD / name for name in own}
    llvm_folder = needed_by(BUILD / "bin/hsaco-opt")["libMLIR.so.22.1"].resolve().parent
    files.update({f"lib/{name}": llvm_folder / name for name in PRINT_HELPERS})
    for binary in list(files.values()):
        files.update({f"lib/{name}": path for name, path in needed_by(binary).items()})

    shutil.rmtree(native, ignore_errors=True)
    (native / "licenses").mkdir(parents=True)
    for name, source in files.items():
        copy = native / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, copy)
        if name in own:
            # GNU strip breaks a program that BOLT has laid out.
            output_of("llvm-strip-22", "--strip-unneeded", copy)
        else:
            for notice in notices_of(source):
                shutil.copy(notice, native / "licenses" / notice.parent.name)
        output_of("patchelf", "--set-rpath", "$ORIGIN" + "/.." * name.count("/") + "/lib", copy)
    built_in = output_of(BUILD / "bin/hsaco-compile", "--license")
    (native / "licenses/mlir-hsaco").write_text(built_in)


class BuildWithNative(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        subprocess.run([ROOT / "dev", "build", "wheel-contents"], check=True)
        bundle(Path(self.build_lib, "hsaco", "_native"))


class NativeDistribution(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(bdist_wheel):  # type: ignore[misc]
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    version=re.findall(r"mlir-hsaco VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    distclass=NativeDistribution,
    cmdclass={"build_py": BuildWithNative, "bdist_wheel": WheelForAnyPython},
    options={"build": {"build_base": "build/setuptools"}},
)
