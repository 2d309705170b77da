"""Collects the candidates of every form in the options sections."""

from collections.abc import Sequence
from itertools import pairwise

from agdr_model.fields import Section

from ...grammar.lead_ins import announces_more_options, announces_options, announces_remarks, denies_options
from ...grammar.option_labels import match_choice_label
from ...layout.nodes import Shape
from ...syntax.blocks import Block, BlockKind
from ..context import ParseContext
from .candidate import OptionCandidate
from .items import extract_item
from .subsections import (
    BOLD_PARAGRAPH_LEVEL,
    extract_subsection,
    get_name_level,
    has_own_options,
)
from .tables import extract_rows, find_column_roles, has_point_column

_MAX_COMPARED_NAMES = 50


class CandidateCollector:
    def __init__(self, context: ParseContext) -> None:
        self.context = context
        self.vocabulary = context.vocabulary
        self.described: list[OptionCandidate] = []
        self.listed: list[OptionCandidate] = []  # the items of the first list that only names options
        self.name_tables: list[Block] = []  # tables with an Option column, and neither Pros nor Cons

    def collect_blocks(self, blocks: Sequence[Block], section: Section) -> None:
        levels = [get_name_level(block, self.vocabulary) for block in blocks]
        top_level = min(filter(None, levels), default=None)
        starts = [index for index, level in enumerate(levels) if level == top_level]
        if (
            top_level == BOLD_PARAGRAPH_LEVEL
            and len(starts) == 1
            and blocks[starts[0]].text.rstrip(" :\n").endswith("**")
        ):
            starts = []  # a single bold line introduces the options
        self._collect_leading_blocks(blocks[: starts[0] if starts else None], section)
        for start, end in pairwise([*starts, len(blocks)]):
            self._collect_subsection(blocks[start], blocks[start + 1 : end], section)

    def _collect_leading_blocks(self, blocks: Sequence[Block], section: Section) -> None:
        """Collect the tables and lists before the first subsection, unless a paragraph rules them out."""
        are_denied = are_remarks = False
        lead_in = ""
        for block in blocks:
            if block.kind is BlockKind.TABLE and not are_denied:
                self._collect_table(block, section)
            elif block.kind is BlockKind.LIST and not are_denied and not are_remarks:
                self._collect_list(block, section, lead_in)
            else:
                self.context.add_unmapped_block(block, section)
            lead_in = (
                block.text if self.vocabulary.has_loose_rules and block.kind is BlockKind.PARAGRAPH else ""
            )
            if lead_in:
                are_denied |= denies_options(lead_in, self.vocabulary)
                are_remarks |= announces_remarks(lead_in, self.vocabulary)
                are_remarks = are_remarks and not announces_options(lead_in, self.vocabulary)

    def _collect_table(self, table: Block, section: Section) -> None:
        roles = find_column_roles(self.context, table)
        if has_point_column(roles):
            self.described += extract_rows(self.context, table, roles)
        elif roles:
            self.name_tables.append(table)
        else:
            self.context.add_unmapped_block(table, section)

    def _collect_list(self, block: Block, section: Section, lead_in: str) -> None:
        items = [extract_item(self.context, item) for item in block.children]
        other_items = [
            item
            for previous, item in pairwise([None, *items])
            if item
            and not (item.points or item.is_escaped)
            and (self._is_blank(item.name) or self._is_remark(item, previous))
        ]
        items = [item for item in items if item not in other_items]
        continues_names = (
            (section is Section.OPTIONS and Section.DETAILS in self.context.dialect.headings)
            or announces_more_options(lead_in, self.vocabulary)
        ) and not self._repeats_listed_names(items)
        if any(item.points for item in items):
            self.described += items
        elif not self.described and (not self.listed or continues_names or self._continues_numbering(block)):
            self.listed += items
        else:
            self.context.add_unmapped_block(block, section)
            return
        for item in other_items:
            self.context.add_unmapped_block(item.block, section)

    def _repeats_listed_names(self, items: Sequence[OptionCandidate]) -> bool:
        """Return whether most of `items` name listed options, as a list of rejections does."""
        listed_text = "\n".join(item.name for item in self.listed[:_MAX_COMPARED_NAMES])
        repeat_count = sum(item.name in listed_text for item in items[:_MAX_COMPARED_NAMES])
        return self.vocabulary.has_loose_rules and 2 * repeat_count >= len(items) > 1

    def _is_blank(self, name: str) -> bool:
        if not self.vocabulary.has_loose_rules:
            return not name
        return not name.strip(" .…") or name in self.vocabulary.get_words("nothing", "unfilled")

    def _is_remark(self, item: OptionCandidate, previous: OptionCandidate | None) -> bool:
        """Return whether `item` comments on the item before it, as "Rejected: too slow" does."""
        if not self.vocabulary.has_loose_rules or not previous:
            return False
        label_length = match_choice_label(item.name, self.vocabulary)
        if label_length and not match_choice_label(previous.name, self.vocabulary):
            return item.name[label_length:][:1].islower()
        return item.name in self.vocabulary.get_words("rejection")

    def _continues_numbering(self, block: Block) -> bool:
        line = self.context.source.lines[block.line_index].lstrip()
        return self.vocabulary.has_loose_rules and line.startswith(
            (f"{len(self.listed) + 1}.", f"{len(self.listed) + 1})")
        )

    def _collect_subsection(self, heading: Block, body: Sequence[Block], section: Section) -> None:
        has_rows = any(
            block.kind is BlockKind.TABLE and has_point_column(find_column_roles(self.context, block))
            for block in body
        )
        if not has_rows:
            candidate = extract_subsection(
                self.context, heading, body, Shape.SUBSECTION if section is Section.OPTIONS else Shape.DETAILS
            )
            is_group = (
                self.vocabulary.has_loose_rules
                and not candidate.points
                and self._is_option_group_heading(heading)
            )
            if not is_group and not any(
                has_own_options(block, self.vocabulary, has_points=bool(candidate.points)) for block in body
            ):
                self.described.append(candidate)
                return
        # The heading names a question or a group, and the options are under it.
        self.context.add_unmapped_block(heading, section)
        self.collect_blocks(body, section)

    def _is_option_group_heading(self, heading: Block) -> bool:
        name = heading.text.partition(": ")[0]
        return name in self.vocabulary.get_table("headings", Section.OPTIONS, Section.DETAILS)
