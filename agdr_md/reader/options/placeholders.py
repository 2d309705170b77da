"""Finds a template's options that were left unfilled."""

import re
from collections.abc import Sequence

from agdr_model.codes import FindingCode
from agdr_model.fields import OPTIONS_POINTER
from agdr_model.findings import create_warning, format_excerpt

from ...grammar.option_labels import is_counter_only
from ...layout.nodes import Shape
from ..context import ParseContext
from .candidate import OptionCandidate

_PLACEHOLDER = r"\{[^{}]+\}|\[[^\[\]]+\]"


def _mentions_option(context: ParseContext, candidate: OptionCandidate) -> bool:
    return any(context.vocabulary.get_words("option").find_all(candidate.name))


def _is_placeholder(context: ParseContext, candidate: OptionCandidate) -> bool:
    """Return whether `candidate` is like `{title of option 1}`, or `[option 1]` without real pros or cons."""
    if candidate.shape is Shape.ROW or candidate.is_escaped:
        return False
    if not re.fullmatch(_PLACEHOLDER, candidate.name):
        return False
    is_unfilled = all(
        re.fullmatch(_PLACEHOLDER, point) for items in candidate.points.values() for point in items
    )
    if candidate.name.startswith("{"):
        return is_unfilled or _mentions_option(context, candidate)
    return is_unfilled and is_counter_only(candidate.name, context.vocabulary)


def find_placeholders(context: ParseContext, candidates: Sequence[OptionCandidate]) -> set[OptionCandidate]:
    """Return the placeholders among `candidates`, and report each."""
    placeholders = [candidate for candidate in candidates if _is_placeholder(context, candidate)]
    if len(placeholders) == len(candidates):
        # Some authors fill in every name and keep the braces.
        placeholders = [candidate for candidate in placeholders if _mentions_option(context, candidate)]
    for candidate in placeholders:
        message = f"the placeholder {format_excerpt(candidate.name)} is left in, and is not read as an option"
        line = candidate.block.line_index + 1
        context.findings.append(
            create_warning(
                FindingCode.PLACEHOLDER, message, line=line, field=OPTIONS_POINTER, hint="remove it"
            )
        )
    return set(placeholders)
