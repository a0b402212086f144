"""What the package raises and warns of."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Diagnostic(NamedTuple):
    severity: str
    """One of error, warning and remark."""
    message: str
    file: str
    line: int
    """Zero where the place is not known."""
    column: int
    text: str
    """As the tools print it, with its source line and its notes."""


def render(diagnostics: Iterable[Diagnostic]) -> str:
    return "".join(diagnostic.text for diagnostic in diagnostics).rstrip()


class Error(RuntimeError):
    """The base of the package's errors."""


class CompileError(Error):
    def __init__(self, message: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = tuple(diagnostics)


class KernelError(Error):
    """A kernel faulted, trapped, timed out or failed a check. The message is the whole report."""


class CompileWarning(UserWarning):
    """A warning of the compiler."""


class VerifyWarning(UserWarning):
    """A launch that `verify=True` could not judge, or judged with a doubt."""
