"""Selects the record's options from the candidates."""

import re
from collections import Counter
from collections.abc import Sequence

from agdr_model.codes import FindingCode
from agdr_model.fields import OPTIONS_POINTER, ContentKind, Section

from ...grammar.option_labels import is_counter_only
from ...layout.nodes import LayoutNode, Role, Shape
from ..context import OptionValues, ParseContext, Part
from .candidate import OptionCandidate
from .collector import CandidateCollector
from .pairing import pair_names
from .placeholders import find_placeholders
from .subsections import (
    is_non_option_name,
)
from .tables import extract_rows, find_column_roles, has_implicit_name_column

# An option's listed name and its description.
type _Pair = tuple[OptionCandidate | None, OptionCandidate | None]


def read_options(context: ParseContext, parts: Sequence[Part]) -> None:
    collector = CandidateCollector(context)
    for part in parts:
        collector.collect_blocks(part.blocks, part.section or Section.OPTIONS)
    has_points = any(candidate.points or candidate.shape is Shape.ROW for candidate in collector.described)
    has_candidates = bool(collector.listed or collector.described)
    for table in collector.name_tables:
        if has_points or (has_candidates and has_implicit_name_column(context, table)):
            context.add_unmapped_block(table, Section.OPTIONS)
        else:
            collector.described += extract_rows(context, table, find_column_roles(context, table))
    described = sorted(collector.described, key=lambda candidate: candidate.nodes[0].start)
    if (
        context.vocabulary.has_loose_rules
        and not collector.listed
        and any(candidate.shape is Shape.DETAILS for candidate in described)
    ):
        # Subsections that are described again under "Pros and Cons" serve as the list of names.
        collector.listed = [
            candidate
            for candidate in described
            if candidate.shape is Shape.SUBSECTION
            and not candidate.points
            and not is_non_option_name(candidate.block.text, context.vocabulary)
        ]
        described = [candidate for candidate in described if candidate not in collector.listed]
    placeholders = (
        find_placeholders(context, collector.listed + described) if context.infers_values else set()
    )
    pairs = _select_options(
        context,
        [candidate for candidate in collector.listed if candidate not in placeholders],
        [candidate for candidate in described if candidate not in placeholders],
    )
    selected = {candidate for pair in pairs for candidate in pair}
    for candidate in (*collector.listed, *described):
        if candidate not in selected:
            context.add_unmapped_block(candidate.block, Section.OPTIONS)
    for listed, description in pairs:
        _add_option(context, listed, description)
    if loose := next(
        (candidate for pair in pairs for candidate in pair if candidate and candidate.shape is not Shape.ROW),
        None,
    ):
        message = (
            f"read the options from {'a list' if loose.shape is Shape.ITEM else 'subsections'}, not a table"
        )
        context.report_spec_deviation(
            FindingCode.LOOSE_OPTIONS, message, loose.block.line_index + 1, OPTIONS_POINTER
        )


def _select_options(
    context: ParseContext, listed: list[OptionCandidate], described: list[OptionCandidate]
) -> list[_Pair]:
    vocabulary = context.vocabulary
    has_rows = any(candidate.shape is Shape.ROW for candidate in described)
    has_points = has_rows or any(candidate.points for candidate in described)
    has_counters = any(candidate.has_counter for candidate in described)
    descriptions = pair_names(
        listed, [candidate for candidate in described if candidate.shape is not Shape.ROW], vocabulary
    )
    # Beside better candidates, a list is something else, such as criteria, unless they describe its items.
    is_described_list = (
        vocabulary.has_loose_rules
        and not has_rows
        and 2 * len(descriptions) >= len(listed) > 1
        and (
            any(part.section is Section.DETAILS for part in context.parts)
            or {item.name for item in listed} & {item.name for item in descriptions.values()}
        )
    )
    if (
        (has_points or has_counters)
        and not is_described_list
        and all(candidate.shape is not Shape.DETAILS for candidate in described)
    ):
        listed, descriptions = [], {}
    if vocabulary.has_loose_rules and has_points:
        listed = [item for item in listed if item in descriptions or not item.name.endswith("?")]
    pairs: list[_Pair] = [(item, descriptions.get(item)) for item in listed]
    paired = set(descriptions.values())
    name_counts = Counter(candidate.name for candidate in described)
    numbered = {candidate for candidate in described if re.match(r"\d{1,2}[.)] ", candidate.name)}
    for candidate in described:
        if candidate in paired:
            continue
        if vocabulary.has_loose_rules:
            if listed and is_non_option_name(candidate.block.text, vocabulary):
                continue
            is_named_option = (
                not has_rows
                and not listed
                and not has_counters
                and name_counts[candidate.name] == 1  # a repeated name is a label, such as "Approach"
                and (candidate in numbered or len(numbered) < 2)
                and not is_non_option_name(candidate.block.text, vocabulary)
            )
        else:
            is_named_option = not has_points and not listed
        if (
            candidate.points
            or (candidate.is_escaped and vocabulary.has_loose_rules)
            or candidate.shape in (Shape.ROW, Shape.ITEM)
            or is_named_option
            or (candidate.has_counter and not has_rows)
        ):
            pairs.append((None, candidate))
    return pairs


def _add_option(
    context: ParseContext, listed: OptionCandidate | None, description: OptionCandidate | None
) -> None:
    main = description or listed
    if not main:
        return
    name = main.name
    # A second list abbreviates the names that it comments on.
    if (
        listed
        and context.vocabulary.has_loose_rules
        and (main.shape is Shape.ITEM or is_counter_only(name, context.vocabulary))
    ):
        name = listed.name
    for role, candidate in ((Role.LISTED_OPTION, listed), (Role.OPTION, description)):
        if candidate:
            first = candidate.nodes[0]
            if candidate.name != name:
                first.role, first.name, first.section = Role.CONTENT, ContentKind.NAME, Section.OPTIONS
            context.nodes.append(
                LayoutNode(
                    role,
                    candidate.shape,
                    str(len(context.options)),
                    children=candidate.nodes,
                    start=first.start,
                )
            )
    context.options.append(OptionValues(name, main.points.get(Role.PROS, []), main.points.get(Role.CONS, [])))
