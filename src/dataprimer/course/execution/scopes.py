"""Runs inside a grading kernel, and gives groups of cells their own global names."""

from __future__ import annotations

import sys
from types import ModuleType

from IPython import get_ipython

#: The scope in which the set-up ran. The checks run there too.
GIVEN = "given"
_scopes: dict[str, ModuleType] = {}
_after_set_up: dict[str, object] = {}


def call(function: str, *arguments: object) -> str:
    """Code that calls one of this module's functions, whatever names a notebook has taken."""
    return f"__import__({__name__!r}, fromlist='*').{function}(*{arguments!r})"


def run_hidden(code: str) -> None:
    """Run hidden checks on a copy of the globals.

    An answer that reads the visible check's variables in place of its arguments then fails.
    """
    shell = get_ipython()
    assert shell is not None
    exec(shell.transform_cell(code), dict(shell.user_ns))


def enter(scope: str, borrowed: dict[str, str]) -> None:
    """Run the next cells in `scope`, with each borrowed name taken from the scope given for it."""
    shell = get_ipython()
    assert shell is not None
    if not _scopes:
        _scopes[GIVEN] = shell.user_module
        _after_set_up.update(shell.user_ns)
    if scope not in _scopes:
        _scopes[scope] = ModuleType("__main__")
        vars(_scopes[scope]).update(_after_set_up)
    names = vars(_scopes[scope])
    for name, lender in borrowed.items():
        if lender in _scopes and name in vars(_scopes[lender]):
            names[name] = vars(_scopes[lender])[name]
    shell.user_module = sys.modules["__main__"] = _scopes[scope]
    shell.user_ns = names
