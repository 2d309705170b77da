"""Layout nodes: consecutive segments that together cover a record's source."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final

from agdr_model.fields import Section


class Role(StrEnum):
    """What a node shows."""

    TITLE = "title"
    Y_STATEMENT = "yStatement"
    CONTEXT = "context"
    DECISION = "decision"
    CONSEQUENCES = "consequences"
    ARTIFACTS = "artifacts"
    OPTION = "option"  # groups the nodes of one option
    LISTED_OPTION = "listed"  # the same, in a list of names that precedes the descriptions
    NAME = "name"
    PROS = "pros"
    CONS = "cons"
    METADATA = "meta"
    INVALID_METADATA = "broken"  # invalid YAML, or a repeated key
    SECTION = "section"  # a section's heading
    FENCE = "fence"
    SYNTAX = "syntax"
    CONTENT = "content"
    DEFINITION = "definition"
    EXTENSIONS = "overflow"
    IMPLIED_ID = "implied"  # an id that only the file name gave; it covers no source


class Shape(StrEnum):
    """The kind of block that a node starts."""

    ITEM = "item"
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    QUOTE = "quote"
    CODE = "code"
    TABLE = "table"
    HTML = "html"
    ROW = "row"
    SPAN = "span"  # starts in the middle of a line
    LINE = "line"
    YAML = "yaml"
    CONTENT = "content"
    RULE = "rule"
    DEFINITION = "definition"
    SUBSECTION = "section"  # of an option
    DETAILS = "details"  # of an option under "Pros and Cons of the Options"


LIST_ROLES = (Role.CONTEXT, Role.CONSEQUENCES, Role.ARTIFACTS)
TEXT_ROLES = (Role.DECISION, *LIST_ROLES)
POINT_ROLES = (Role.PROS, Role.CONS)
METADATA_ROLES = (Role.METADATA, Role.INVALID_METADATA)
SECTION_BY_ROLE = {role: Section(role.value) for role in (Role.TITLE, Role.Y_STATEMENT, *TEXT_ROLES)}

# Values of `LayoutNode.name`, beside metadata keys, sections, content kinds, ids and option indexes.
CELL: Final = "cell"
PAIRED_CELL: Final = "pair"  # in a table that has only Pros and Cons columns
OPENING_LINE: Final = "opening"
YAML_FENCE: Final = "yaml"
TOML_FENCE: Final = "toml"
METADATA_FENCE: Final = "metadata"
CLOSING_FENCE: Final = "end"


@dataclass(slots=True, eq=False)
class LayoutNode:
    """Its source is `prefix`, then `text` under `mask`, then `suffix` and `trailing_whitespace`."""

    role: Role
    shape: Shape
    name: str = ""
    prefix: str = ""
    checksum: str = ""  # of its text, or an option's fingerprint
    count: int = 1  # of the lines or items in its text
    mask: str = ""
    suffix: str = ""
    trailing_whitespace: str | None = None  # None in a new node
    live_marks: str = ""
    children: list[LayoutNode] = field(default_factory=list)
    # The following attributes are not stored.
    text: str = ""  # plain text, or Markdown once the writer has rewritten it
    start: int = 0
    section: Section = Section.START
    next_shape: Shape | None = None  # of the node that followed it in the source

    def copy(self) -> LayoutNode:
        return LayoutNode(
            self.role, self.shape, self.name, self.prefix, self.checksum, self.count, self.mask, self.suffix,
            self.trailing_whitespace, self.live_marks, [child.copy() for child in self.children],
            self.text, self.start, self.section, self.next_shape,
        )  # fmt: skip

    def is_heading_of(self, section: Section) -> bool:
        return self.role is Role.SECTION and self.name == section


def iterate_leaves(nodes: Iterable[LayoutNode]) -> Iterator[LayoutNode]:
    """Yield the nodes that cover source text, in order."""
    for node in nodes:
        if node.children:
            yield from node.children
        elif node.role is not Role.IMPLIED_ID:
            yield node


def find_node(nodes: Iterable[LayoutNode], role: Role) -> LayoutNode | None:
    return next((node for node in nodes if node.role is role), None)


def assign_sections(nodes: Iterable[LayoutNode]) -> None:
    """Set the `section` of each node from the headings and fields before it."""
    section = Section.START
    for node in nodes:
        if node.role is Role.SECTION:
            section = Section(node.name) if node.name in Section else Section.NOTES
        elif (
            node.role in SECTION_BY_ROLE
            and node.shape is not Shape.YAML
            and not (section is Section.LINKS and node.name)
        ):
            section = SECTION_BY_ROLE[node.role]
        node.section = Section.OPTIONS if node.children and section is not Section.DETAILS else section
