"""The list of nodes under edit, and how they are joined into text."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from itertools import pairwise

from agdr_model.fields import ContentKind, Section
from agdr_model.findings import Finding
from agdr_model.record import PartialRecord

from ..grammar.headings import format_heading, match_heading
from ..layout.extras import MarkdownExtras
from ..layout.masks import apply_mask, format_content_step, get_padding_before, iterate_content_ids
from ..layout.nodes import (
    CLOSING_FENCE,
    LIST_ROLES,
    TOML_FENCE,
    YAML_FENCE,
    LayoutNode,
    Role,
    Shape,
    assign_sections,
    iterate_leaves,
)
from ..syntax.escape import escape_block, escape_first_character, escape_heading, escape_inline
from ..syntax.live_marks import escape_around_marks
from ..syntax.source import BOM
from ..vocabulary.vocabulary import ENGLISH
from .write_options import WriteOptions

_LATER_NUMBERED_ITEM = r" *(?!1[.)])\d+[.)]"
_TIGHT_SHAPES = (Shape.YAML, Shape.ROW, Shape.LINE, Shape.ITEM)
# What may make the reader take a string for a label, a lead-in, a placeholder, a remark or MDX.
_POSSIBLE_KEYWORD = (
    r"(?s).{0,60}[:：{<\[(（]|.*[:：]\Z|import |export |\W*\w+(?: \w+){0,2}\W*\Z|[\w ]{1,20} \d"
    r"|.*(?:\]\(|(?i:dr)[-_ ]?#?\d| \d)"
)


class DocumentBuilder:
    """A node's `text` is plain text under its mask or, once rewritten, Markdown."""

    def __init__(
        self,
        record: PartialRecord,
        extras: MarkdownExtras,
        options: WriteOptions,
        marked_texts: Mapping[str, str] = frozendict(),
    ) -> None:
        self.record, self.extras, self.options = record, extras, options
        self.dialect = extras.dialect
        self.vocabulary = extras.dialect.vocabulary
        self.marked_texts = marked_texts  # Markdown for strings whose nodes are gone
        self.content = {entry.id: entry for entry in extras.content}
        self.findings: list[Finding] = []
        self.nodes = [node.copy() for node in extras.nodes]
        self.is_new = options.is_migration or not self.nodes
        assign_sections(self.nodes)
        leaves = list(iterate_leaves(self.nodes))
        # With link definitions, any bracketed text could become a link.
        self.escapes_all = any(entry.kind is ContentKind.DEFINITION for entry in extras.content) or any(
            node.role is Role.DEFINITION for node in self.nodes
        )
        self._item_separators: dict[Role, str] = {}
        for node, following in pairwise(leaves):
            node.next_shape = following.shape
            if node.shape is following.shape is Shape.ITEM and node.trailing_whitespace:
                self._item_separators.setdefault(
                    node.role, "\n\n" if node.trailing_whitespace.count("\n") > 1 else "\n"
                )
        final_whitespace = leaves[-1].trailing_whitespace if leaves else None
        self._final_whitespace = "\n" if final_whitespace is None else final_whitespace
        if leaves:
            leaves[-1].next_shape = None

    @cached_property
    def language(self) -> str:
        """The language of the record's headings."""
        matches = (
            match_heading(node.prefix.lstrip("# "), self.dialect)
            for node in self.extras.nodes
            if node.role is Role.SECTION
        )
        languages = [match.language for match in matches if match and match.section is not Section.STATUS]
        return max(languages, key=languages.count, default=ENGLISH)

    def escape_inline(
        self, text: str, node: LayoutNode, *, in_cell: bool = False, escape_all: bool = False
    ) -> str:
        escape = partial(escape_inline, in_cell=in_cell, escape_all=escape_all or self.escapes_all)
        return escape_around_marks(text, node.live_marks, escape)

    def escape_block(self, text: str, node: LayoutNode, indent: str = "") -> str:
        escape = partial(escape_block, indent=indent, escape_all=self.escapes_all)
        return self.escape_keyword(escape_around_marks(text, node.live_marks, escape))

    def escape_heading(self, text: str, node: LayoutNode) -> str:
        escape = partial(escape_heading, escape_all=self.escapes_all)
        return self.escape_keyword(escape_around_marks(text, node.live_marks, escape))

    def escape_keyword(self, markdown: str) -> str:
        if self.options.escapes_keywords and re.match(_POSSIBLE_KEYWORD, markdown):
            return escape_first_character(markdown)
        return markdown

    def rewrite_node(self, node: LayoutNode, markdown: str) -> LayoutNode:
        """Give `node` new Markdown, followed by the comments that it had."""
        content_ids = (
            []
            if node.role is Role.CONTENT
            else [number for number in iterate_content_ids(node.mask) if number in self.content]
        )
        comment_steps = "".join(
            [
                (get_padding_before(node.mask, number) or " ") + format_content_step(number)
                for number in content_ids
            ]
        )
        node.text = markdown
        node.mask = f"{len(markdown)}{comment_steps}" if content_ids else ""
        node.checksum = ""
        return node

    def remove_nodes(self, nodes: Iterable[LayoutNode]) -> None:
        if removed_nodes := set(nodes):
            self.nodes = [node for node in self.nodes if node not in removed_nodes]

    def replace_nodes(self, old_nodes: list[LayoutNode], replacements: list[list[LayoutNode]]) -> None:
        """Put each list of `replacements` in the position of the old node with its index."""
        replacements_by_node = dict(zip(old_nodes, replacements, strict=True))
        for old_node, nodes in replacements_by_node.items():
            for node in nodes:
                node.section = old_node.section
        self.nodes = [
            node for old_node in self.nodes for node in replacements_by_node.get(old_node, (old_node,))
        ]

    def insert_nodes(self, index: int, nodes: list[LayoutNode], section: Section) -> None:
        for node in nodes:
            node.section = section
        self.nodes[index:index] = nodes

    def find_fence(self, *names: str) -> int | None:
        return next(
            (
                index
                for index, node in enumerate(self.nodes)
                if node.role is Role.FENCE and node.name in names
            ),
            None,
        )

    def ensure_frontmatter(self) -> int:
        """Return the index after the opening fence. Add frontmatter if there is none."""
        index = self.find_fence(YAML_FENCE, TOML_FENCE)
        if index is None:
            index = 0
            self.insert_nodes(
                0,
                [LayoutNode(Role.FENCE, Shape.YAML, name, "---") for name in (YAML_FENCE, CLOSING_FENCE)],
                Section.START,
            )
        return index + 1

    def find_body_start(self) -> int:
        index = self.find_fence(CLOSING_FENCE)
        return index + 1 if index is not None and self.nodes[index].section is Section.START else 0

    def find_title_end(self) -> int:
        indexes = (
            index + 1
            for index, node in enumerate(self.nodes)
            if node.role is Role.TITLE and node.shape is not Shape.YAML
        )
        return next(indexes, None) or self.find_body_start()

    def find_section_end(self, section: Section) -> int:
        """Return the index after `section`, or else that of the first node of a later section."""
        for index in reversed(range(len(self.nodes))):
            if self.nodes[index].section is section:
                return index + 1
        ranks = self.dialect.section_ranks
        rank = ranks.get(section, ranks[Section.NOTES])
        return next(
            (index for index, node in enumerate(self.nodes) if ranks.get(node.section, -1) > rank),
            len(self.nodes),
        )

    def find_heading(self, section: Section) -> int | None:
        return next((index for index, node in enumerate(self.nodes) if node.is_heading_of(section)), None)

    def create_heading(self, section: Section) -> LayoutNode:
        language = ENGLISH if self.is_new else self.language
        heading = format_heading(
            section, self.dialect, has_decision=self.record.decision is not None, language=language
        )
        return LayoutNode(Role.SECTION, Shape.HEADING, section, heading)

    def ensure_section(self, section: Section) -> int:
        """Return the index after the heading of `section`. Add the heading if there is none."""
        index = self.find_heading(section)
        if index is None:
            index = self.find_section_end(section)
            if section is Section.CONSEQUENCES and self.dialect.nests_consequences:
                decision_ends = [
                    end
                    for end, node in enumerate(self.nodes, 1)
                    if node.role is Role.DECISION or node.is_heading_of(Section.DECISION)
                ]
                index = max(decision_ends, default=index)
            self.insert_nodes(index, [self.create_heading(section)], section)
        return self.find_line_end(index)

    def find_line_end(self, index: int) -> int:
        """Return the index after the last node on the line of `nodes[index]`."""
        index += 1
        while index < len(self.nodes) and self.nodes[index].shape is Shape.SPAN:
            index += 1
        return index

    def remove_section(self, section: Section) -> None:
        """Remove the syntax of `section`, and its headings unless something remains under them."""
        nodes = [node for node in self.nodes if node.section is section]
        has_text = any(
            node.role is Role.CONTENT and node.name in (ContentKind.TEXT, ContentKind.PLACEHOLDER)
            for node in nodes
        )
        has_subsection = (
            section is Section.DECISION
            and self.dialect.nests_consequences
            and self.record.consequences is not None
        )
        # An empty section reads as an empty list, which differs from an absent one.
        keeps_heading = (has_text or has_subsection) and section.value not in LIST_ROLES
        self.remove_nodes(
            node
            for node in nodes
            if node.role is Role.SYNTAX
            or (node.role is Role.CONTENT and node.name == ContentKind.COLUMN)
            or (not keeps_heading and (node.role is Role.SECTION or node.shape is Shape.SPAN))
        )

    def format_node(self, node: LayoutNode) -> str:
        return node.prefix + apply_mask(node.mask, node.text, self._get_content) + node.suffix

    def _get_content(self, content_id: int) -> str:
        return self.content[content_id].markdown if content_id in self.content else ""

    def join_nodes(self) -> str:
        parts = [BOM] if self.extras.has_bom else []
        line_shape = None
        for node, following in pairwise([*iterate_leaves(self.nodes), None]):
            if not node:
                continue
            if node.shape is not Shape.SPAN:
                line_shape = node.shape
            whitespace = node.trailing_whitespace
            # A numbered item other than the first cannot interrupt a paragraph.
            would_merge = (
                whitespace == "\n"
                and node.shape is Shape.PARAGRAPH
                and following
                and re.match(_LATER_NUMBERED_ITEM, following.prefix)
                and not (node.checksum and following.checksum)
            )
            if (
                whitespace is None
                or would_merge
                or node.next_shape is not (following.shape if following else None)
            ):
                whitespace = self._choose_whitespace(node, line_shape, following)
            parts += self.format_node(node), whitespace
        return "".join(parts).replace("\n", self.extras.newline)

    def _choose_whitespace(
        self, node: LayoutNode, line_shape: Shape | None, following: LayoutNode | None
    ) -> str:
        if not following:
            return self._final_whitespace
        if following.shape is Shape.SPAN:
            return ""
        separator = "\n\n"
        if line_shape is following.shape and line_shape in _TIGHT_SHAPES:
            separator = self._item_separators.get(node.role, "\n") if line_shape is Shape.ITEM else "\n"
        # The spaces at the end of the node's own line stay, since that line is not being edited.
        return (node.trailing_whitespace or "").partition("\n")[0] + separator
