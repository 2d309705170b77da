"""Pairs the names in a list of options with their descriptions, which seldom use the same words."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from ...grammar.option_labels import match_option_counter
from ...vocabulary.vocabulary import Vocabulary
from .candidate import OptionCandidate

_MAX_COMPARISONS = 10_000
_MIN_SIMILARITY = 0.6
_STEM_LENGTH = 4
_MIN_PARAPHRASE_LENGTH = 5  # in words


class _Name(NamedTuple):
    text: str
    counter: str
    words: list[str]


def _split_name(text: str, vocabulary: Vocabulary) -> _Name:
    counter_length = match_option_counter(text, vocabulary)
    counter = re.findall(r"\w+", text[:counter_length])[-1] if counter_length else text
    unlinked_text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text[counter_length:])
    return _Name(text, counter, re.findall(r"[^\W_]+", unlinked_text.lower()))


def _compute_similarity(left: list[str], right: list[str]) -> float:
    """Return 1 if one name contains the other, or else the fraction of the shorter that is shared."""
    shorter, longer = sorted(("".join(left), "".join(right)), key=len)
    if not shorter:
        return 0
    return 1 if shorter in longer else len(set(left) & set(right)) / (min(len(left), len(right)) + 0.1)


def _may_be_same(left: _Name, right: _Name) -> bool:
    """Return whether two names share a counter or a stem, or one is a bare counter or a long paraphrase."""
    left_stems, right_stems = ({word[:_STEM_LENGTH] for word in name.words} for name in (left, right))
    are_short = all(0 < len(stems) < _MIN_PARAPHRASE_LENGTH for stems in (left_stems, right_stems))
    return left.counter == right.counter or not are_short or bool(left_stems & right_stems)


def pair_names(
    listed: Sequence[OptionCandidate], described: Sequence[OptionCandidate], vocabulary: Vocabulary
) -> dict[OptionCandidate, OptionCandidate]:
    """Return the description of each listed option: by name, similarity, counter, and then position."""
    if not listed or not described:
        return {}
    if [candidate.name for candidate in listed] == [candidate.name for candidate in described]:
        return dict(zip(listed, described, strict=True))
    names = {candidate: _split_name(candidate.name, vocabulary) for candidate in (*listed, *described)}
    pairs: dict[OptionCandidate, OptionCandidate] = {}

    def get_unpaired() -> tuple[list[OptionCandidate], list[OptionCandidate]]:
        paired = {*pairs, *pairs.values()}
        return [item for item in listed if item not in paired], [
            item for item in described if item not in paired
        ]

    for keys in (
        {item: name.text for item, name in names.items()},
        {item: "".join(name.words) or name.text for item, name in names.items()},
    ):
        items, descriptions = get_unpaired()
        descriptions_by_key: dict[str, deque[OptionCandidate]] = defaultdict(deque)
        for description in descriptions:
            descriptions_by_key[keys[description]].append(description)
        pairs.update({item: equal.popleft() for item in items if (equal := descriptions_by_key[keys[item]])})
    items, descriptions = get_unpaired()
    if len(items) * len(descriptions) < _MAX_COMPARISONS:
        similarities = {
            (item, other): _compute_similarity(names[item].words, names[other].words)
            for item in items
            for other in descriptions
        }
        for (item, other), similarity in sorted(similarities.items(), key=lambda entry: -entry[1]):
            if similarity > _MIN_SIMILARITY and item not in pairs and other not in pairs.values():
                pairs[item] = other
    items, descriptions = get_unpaired()
    if vocabulary.has_loose_rules:
        # "Option 2" alone describes the item with that counter, or else the second item.
        unnamed = {names[other].counter: other for other in descriptions if not names[other].words}
        counted_items = {str(number): item for number, item in enumerate(listed, 1) if item not in pairs}
        counted_items |= {names[item].counter: item for item in items}
        pairs.update(
            {item: unnamed[counter] for counter, item in counted_items.items() if counter in unnamed}
        )
    items, descriptions = get_unpaired()
    descriptions = [description for description in descriptions if description.points or not pairs]
    if len(items) == len(descriptions):
        pairs.update(
            {
                item: other
                for item, other in zip(items, descriptions, strict=True)
                if _may_be_same(names[item], names[other])
            }
        )
    return pairs
