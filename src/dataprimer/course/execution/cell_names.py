"""The global names that a cell defines and uses, found without running it."""

from __future__ import annotations

import ast
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager


@dataclass(frozen=True)
class Names:
    """`statements` holds the kinds of statement at the cell's top level."""

    defined: frozenset[str] = frozenset()
    used: frozenset[str] = frozenset()
    statements: frozenset[type] = frozenset()
    imports_everything: bool = False


@lru_cache(maxsize=512)
def names_in(code: str) -> Names:
    if code.startswith("%%"):  # the body of %%time or %%capture is ordinary code
        code = code.partition("\n")[2]
    try:
        python = TransformerManager().transform_cell(code)
        body = ast.parse(python).body
        table = symtable.symtable(python, "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names()
    symbols = [symbol for symbol in _symbols(table) if symbol.is_global()]
    return Names(
        frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported()),
        frozenset(s.get_name() for s in symbols if s.is_referenced()),
        frozenset(map(type, body)),
        any(isinstance(node, ast.ImportFrom) and node.names[0].name == "*" for node in body),
    )


def _symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from table.get_symbols()
    for child in table.get_children():
        yield from _symbols(child)
