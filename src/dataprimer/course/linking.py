"""Gathering things that are linked, directly or through others."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

from scipy.cluster.hierarchy import DisjointSet


def linked(keys: Sequence[Iterable[Hashable]]) -> list[int]:
    """A number for each item, shared by the items that a chain of common keys connects."""
    links = DisjointSet(range(len(keys)))
    first_with: dict[Hashable, int] = {}
    for item, own in enumerate(keys):
        for key in own:
            links.merge(first_with.setdefault(key, item), item)
    return [links[item] for item in range(len(keys))]
