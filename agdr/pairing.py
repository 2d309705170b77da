"""Pairs the items of two collections, such as two versions of a log."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence


def pair_by_keys[ItemT: Hashable](
    left: Sequence[ItemT], right: Sequence[ItemT], key_functions: Iterable[Callable[[ItemT], Hashable]]
) -> dict[ItemT, ItemT]:
    """Return the partner in `right` of each item in `left` that has one.

    Each of `key_functions` pairs the remaining items for which it returns the same truthy key.
    """
    pairs: dict[ItemT, ItemT] = {}
    for get_key in key_functions:
        if not left or not right:
            break
        candidates = defaultdict(list)
        for item in right:
            candidates[get_key(item)].append(item)
        pairs |= {item: candidates[key].pop(0) for item in left if (key := get_key(item)) and candidates[key]}
        partners = set(pairs.values())
        left = [item for item in left if item not in pairs]
        right = [item for item in right if item not in partners]
    return pairs
