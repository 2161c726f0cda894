"""The global names that a cell defines and uses, found without running it."""

from __future__ import annotations

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

COMPREHENSIONS = {"listcomp", "setcomp", "dictcomp", "genexpr"}


@dataclass(frozen=True)
class Names:
    """`statements` holds the kinds of statement at the cell's top level.

    `used_later` holds the names that its functions and classes use.
    """

    defined: frozenset[str] = frozenset()
    used: frozenset[str] = frozenset()
    statements: frozenset[type] = frozenset()
    imports_everything: bool = False
    used_later: frozenset[str] = frozenset()


@lru_cache(maxsize=512)
def names_in(code: str) -> Names:
    try:
        python = as_python(code)
        body = ast.parse(python).body
        table = symtable.symtable(python, "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names()
    symbols = [symbol for symbol in _symbols(table) if symbol.is_global()]
    functions = (each for each in table.get_children() if each.get_name() not in COMPREHENSIONS)
    inner = [symbol for each in functions for symbol in _symbols(each) if symbol.is_global()]
    return Names(
        frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported()),
        frozenset(s.get_name() for s in symbols if s.is_referenced()),
        frozenset(map(type, body)),
        any(isinstance(node, ast.ImportFrom) and node.names[0].name == "*" for node in body),
        frozenset(symbol.get_name() for symbol in inner),
    )


def as_python(code: str) -> str:
    """What follows %time, %%time or %%capture is ordinary code. Other magics become calls."""
    code = re.sub(r"(?m)\A%%.*|^%time +", "", code)
    return TransformerManager().transform_cell(code)


def _symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from table.get_symbols()
    for child in table.get_children():
        yield from _symbols(child)
