"""Layout nodes as the strings of `formatting.layout`. This is a stored format: see docs/extension.md."""

import re
from collections.abc import Iterable, Iterator

from agdr_model.fields import Section

from .nodes import CELL, METADATA_ROLES, PAIRED_CELL, POINT_ROLES, LayoutNode, Role, Shape

_LETTER_BY_ROLE = {
    Role.TITLE: "t", Role.Y_STATEMENT: "y", Role.CONTEXT: "c", Role.DECISION: "d", Role.CONSEQUENCES: "q",
    Role.ARTIFACTS: "a", Role.OPTION: "o", Role.LISTED_OPTION: "l", Role.NAME: "n", Role.PROS: "p",
    Role.CONS: "m", Role.METADATA: "k", Role.INVALID_METADATA: "b", Role.SECTION: "h", Role.FENCE: "f",
    Role.SYNTAX: "s", Role.CONTENT: "x", Role.DEFINITION: "r", Role.EXTENSIONS: "e", Role.IMPLIED_ID: "i",
}  # fmt: skip
_LETTER_BY_SHAPE = {
    Shape.ITEM: "i", Shape.PARAGRAPH: "p", Shape.HEADING: "h", Shape.QUOTE: "q", Shape.CODE: "c",
    Shape.TABLE: "t", Shape.HTML: "m", Shape.ROW: "r", Shape.SPAN: "s", Shape.LINE: "l", Shape.YAML: "y",
    Shape.CONTENT: "x", Shape.RULE: "u", Shape.DEFINITION: "d", Shape.SUBSECTION: "o", Shape.DETAILS: "e",
}  # fmt: skip
_CODE_BY_NAME: dict[str, str] = {CELL: "c", PAIRED_CELL: "p", Section.LINKS: "l", Section.OPTIONS: "o"}
_CODE_BY_WHITESPACE = {"\n": "", "\n\n": "2", "": "0"}
_ROLE_BY_LETTER = {letter: role for role, letter in _LETTER_BY_ROLE.items()}
_SHAPE_BY_LETTER = {letter: shape for shape, letter in _LETTER_BY_SHAPE.items()}
_NAME_BY_CODE = {code: name for name, code in _CODE_BY_NAME.items()}
_WHITESPACE_BY_CODE = {code: whitespace for whitespace, code in _CODE_BY_WHITESPACE.items()}
_RESERVED_CHARACTER = re.compile("[;@$]")
_PART_COUNT = 8
_OPTION_PART_ROLES = (Role.NAME, *POINT_ROLES)
_CHILD_ROLES = (*_OPTION_PART_ROLES, Role.SYNTAX, Role.CONTENT, Role.DEFINITION)


def encode_nodes(nodes: Iterable[LayoutNode]) -> list[str]:
    """Return one string for each section."""
    sections: list[list[str]] = []
    for node in nodes:
        if not sections or node.role is Role.SECTION:
            sections.append([])
        sections[-1] += map(_encode_node, (node, *node.children))
    return ["@".join(section) for section in sections]


def _encode_node(node: LayoutNode) -> str:
    whitespace = "\n" if node.trailing_whitespace is None else node.trailing_whitespace
    count = len(node.children) or node.count
    parts = [
        node.prefix,
        node.mask,
        _CODE_BY_WHITESPACE.get(whitespace, whitespace),
        node.name if node.role in METADATA_ROLES else _CODE_BY_NAME.get(node.name, node.name),
        node.suffix,
        "" if count == 1 else str(count),
        node.live_marks,
    ]
    if _RESERVED_CHARACTER.search("".join(parts)):
        parts = [part.replace("$", "$0").replace(";", "$1").replace("@", "$2") for part in parts]
    return (
        f"{_LETTER_BY_ROLE[node.role]}{_LETTER_BY_SHAPE[node.shape]}{node.checksum};{';'.join(parts)}".rstrip(
            ";"
        )
    )


def decode_nodes(layout: Iterable[str]) -> list[LayoutNode]:
    """Return the nodes in `layout`. Raise `ValueError` or `LookupError` if it is damaged."""
    return list(
        _group_children(map(_decode_node, [text for section in layout for text in section.split("@")]))
    )


def _group_children(nodes: Iterator[LayoutNode]) -> Iterator[LayoutNode]:
    for node in nodes:
        if node.role in (Role.OPTION, Role.LISTED_OPTION):
            node.children = [child for _, child in zip(range(node.count), nodes, strict=False)]
            has_valid_children = 0 < node.count == len(node.children) and all(
                child.role in _CHILD_ROLES for child in node.children
            )
            if not has_valid_children or int(node.name) < 0:
                raise ValueError(node)
        elif node.role in _OPTION_PART_ROLES:
            raise ValueError(node)
        yield node


def _decode_node(text: str) -> LayoutNode:
    parts = text.split(";")
    if "$" in text:
        parts = [part.replace("$2", "@").replace("$1", ";").replace("$0", "$") for part in parts]
    header, prefix, mask, whitespace, name, suffix, count, live_marks = parts + [""] * (
        _PART_COUNT - len(parts)
    )
    role = _ROLE_BY_LETTER[header[0]]
    if role not in METADATA_ROLES:
        name = _NAME_BY_CODE.get(name, name)
    whitespace = _WHITESPACE_BY_CODE.get(whitespace, whitespace)
    if int(count or 1) < 0 or whitespace.strip(" \t\r\n>"):
        raise ValueError(text)
    return LayoutNode(
        role,
        _SHAPE_BY_LETTER[header[1]],
        name,
        prefix,
        header[2:],
        int(count or 1),
        mask,
        suffix,
        whitespace,
        live_marks,
    )
