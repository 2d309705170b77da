"""Writes link definitions. Their targets are in the fields, and each goes with its last use."""

import re

from mistune.util import unikey

from agdr_model.codes import FindingCode
from agdr_model.findings import create_warning

from ..layout.checksums import ITEM_SEPARATOR, format_length
from ..layout.masks import find_references
from ..layout.nodes import LayoutNode, Role, iterate_leaves
from ..syntax.link_rewriter import INLINE_LINK, REFERENCE_LABEL
from .builder import DocumentBuilder


def write_definitions(builder: DocumentBuilder) -> None:
    definitions = [node for node in iterate_leaves(builder.nodes) if node.role is Role.DEFINITION]
    if not definitions:
        return
    targets: dict[str, str] = {}
    labelled_texts: set[str] = set()
    for node in iterate_leaves(builder.nodes):
        for label, target in find_references(node.mask, node.text).items():
            targets[unikey(label)] = target
            labelled_texts.add(label + ITEM_SEPARATOR + target)
        # A definition's label may be typed differently in a reference, and the same in an inline link.
        labelled_texts.update(
            match["label"] + ITEM_SEPARATOR + match["url"] for match in re.finditer(INLINE_LINK, node.text)
        )
    labelled_definitions = [node for node in definitions if node.prefix]
    for node in labelled_definitions:
        label_match = re.search(REFERENCE_LABEL, node.prefix)
        node.text = targets.pop(unikey(label_match[1]), "") if label_match else ""
    _assign_unlabelled([node for node in definitions if not node.prefix], sorted(labelled_texts), targets)
    for node in definitions:
        if not node.text:
            _remove_definition(builder, node)


def _assign_unlabelled(nodes: list[LayoutNode], texts: list[str], targets: dict[str, str]) -> None:
    """Give each node whose label is field text the unclaimed definition with its length and rank."""
    candidates: dict[str, list[str]] = {}
    for text in texts:
        label, _, target = text.partition(ITEM_SEPARATOR)
        if targets.get(unikey(label)) == target:
            del targets[unikey(label)]
            candidates.setdefault(format_length(text), []).append(text)
    for node in sorted(nodes, key=lambda node: (len(node.name), node.name)):
        if candidates.get(node.checksum):
            node.text = candidates[node.checksum].pop(0)
    # After an edit of a label, its reference is still a reference, but has another length.
    remaining_texts = [text for texts_of_length in candidates.values() for text in texts_of_length]
    for node, text in zip([node for node in nodes if not node.text], remaining_texts, strict=False):
        node.text, node.mask = "[" + text.replace(ITEM_SEPARATOR, "]: "), ""


def _remove_definition(builder: DocumentBuilder, node: LayoutNode) -> None:
    label = f" {node.prefix.strip().removesuffix(':')}" if node.prefix else ""
    message = f"dropped the link definition{label}, which is no longer used"
    builder.findings.append(create_warning(FindingCode.DEFINITION_DROPPED, message))
    builder.remove_nodes([node])
    for group in builder.nodes:
        group.children = [child for child in group.children if child is not node]
