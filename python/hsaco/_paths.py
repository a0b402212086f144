"""Where the libraries and the tools are."""

from pathlib import Path

# Not resolved: in a build folder the package's files are links into the source tree.
NATIVE = Path(__file__).absolute().parent / "_native"
COMPILER = NATIVE / "lib" / "libhsaco_compiler.so"
RUNTIME = NATIVE / "lib" / "libhsaco_runtime.so"
