"""Gathering things that are linked, directly or through others."""

from __future__ import annotations

from collections.abc import Hashable, Iterable


class Links:
    """A union-find structure over the numbers below `size`."""

    def __init__(self, size: int) -> None:
        self._parent = list(range(size))

    def root(self, item: int) -> int:
        while self._parent[item] != item:
            self._parent[item] = self._parent[self._parent[item]]
            item = self._parent[item]
        return item

    def join(self, first: int, second: int) -> None:
        self._parent[self.root(first)] = self.root(second)

    def groups(self) -> list[list[int]]:
        groups: dict[int, list[int]] = {}
        for item in range(len(self._parent)):
            groups.setdefault(self.root(item), []).append(item)
        return list(groups.values())


def link_by_keys(keys: list[Iterable[Hashable]]) -> Links:
    """Link the items that have a key in common."""
    links = Links(len(keys))
    first_with: dict[Hashable, int] = {}
    for item, own in enumerate(keys):
        for key in own:
            links.join(item, first_with.setdefault(key, item))
    return links
