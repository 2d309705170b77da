"""Upgrades version 1 of the extension, whose 30-bit checksums could give a deleted string back."""

import re
import zlib
from binascii import b2a_base64
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agdr_model.extension import SummaryReference
from agdr_model.json_values import iterate_strings
from agdr_model.record import PartialRecord, dump_fields

from ..grammar.extensions_block import format_block, select_shown_values
from ..metadata.keys import STATUS_LABEL, get_canonical_value, get_label
from ..metadata.status import get_status_label
from ..syntax.live_marks import INFERRED_LETTERS, find_live_marks
from .checksums import ITEM_SEPARATOR, compute_checksum, format_length, format_value
from .extras import MarkdownExtras, get_metadata_values
from .fingerprints import Fingerprint, compute_fingerprints, get_points
from .masks import apply_mask
from .nodes import LIST_ROLES, METADATA_ROLES, POINT_ROLES, LayoutNode, Role, iterate_leaves
from .summaries import find_summary_references

_ANCHOR_PART_LENGTH = 4
_MAX_DISTINCT_COUNTS = 32
_LINK = r"(?:\[([^\[\]]*))?\]\(((?:[^()]|\([^()]*\))*+)\)"


def _compute_old_checksum(text: str) -> str:
    encoded = b2a_base64(zlib.crc32(text.encode()).to_bytes(4))[:5]
    return encoded.translate(bytes.maketrans(b"+/", b"-_")).decode()


def upgrade_extras(extras: MarkdownExtras, record: PartialRecord) -> MarkdownExtras:
    """Return `extras` with today's checksums.

    The checksum of a text that `record` no longer has is dropped.
    """
    leaves = list(iterate_leaves(extras.nodes))
    texts = {_compute_old_checksum(text): text for text in _iterate_texts(extras, record, leaves)}
    summaries = _upgrade_summaries(
        extras, record, [node for node in leaves if node.checksum and node.checksum not in texts]
    )
    definition_texts = sorted(
        texts[node.checksum]
        for node in leaves
        if node.role is Role.DEFINITION and not node.prefix and node.checksum in texts
    )
    for node in leaves:
        if not node.checksum:
            continue
        text = texts.get(node.checksum)
        is_computed = (
            node.role in METADATA_ROLES
            and node.name in summaries
            and summaries[node.name].kind != "paraphrase"
        )
        if text is None:
            node.checksum = "?"
        else:
            node.checksum = (
                format_length(text) if is_computed or node.role is Role.DEFINITION else compute_checksum(text)
            )
        if node.role is Role.DEFINITION and text in definition_texts:
            node.name = str(
                [other for other in definition_texts if len(other) == len(text)].index(text) or ""
            )
        if text is None and "\\" not in node.mask and "`" not in node.mask:
            node.live_marks = INFERRED_LETTERS
        elif text is not None:
            node.live_marks = find_live_marks(text, apply_mask(node.mask, text))
    fingerprints = _upgrade_anchors(extras, record)
    for node in extras.nodes:
        if node.children:
            node.checksum = fingerprints[node.checksum, node.name]
    by_anchor = {anchor: fingerprint for (anchor, _), fingerprint in reversed(fingerprints.items())}
    content = [
        entry.model_copy(update={"option": by_anchor[entry.option]}) if entry.option else entry
        for entry in extras.content
    ]
    return replace(
        extras, content=content, summaries=summaries, status_labels=_find_status_labels(extras, record)
    )


def _iterate_texts(
    extras: MarkdownExtras, record: PartialRecord, leaves: Sequence[LayoutNode]
) -> Iterator[str]:
    """Yield every text that a node could show."""
    yield from ("", record.title or "", record.y_statement or "")
    for role in LIST_ROLES:
        yield from record.get_field(role) or ()
    yield from _iterate_windows(
        (record.decision or "").split("\n"),
        "\n",
        {node.count for node in leaves if node.role is Role.DECISION},
    )
    point_counts = {node.count for node in leaves if node.role in POINT_ROLES}
    for option in record.options_considered or ():
        yield option.name or ""
        for role in POINT_ROLES:
            yield from _iterate_windows(get_points(option, role), ITEM_SEPARATOR, point_counts)
    values = get_metadata_values(record)
    for node in leaves:
        if node.role in METADATA_ROLES:
            canonical_value = get_canonical_value(get_label(node.name, extras.dialect.vocabulary), values)
            yield format_value(extras.metadata.get(node.name, canonical_value))
        elif node.role is Role.EXTENSIONS:
            yield format_block(select_shown_values(record, node))
    if any(node.role is Role.DEFINITION for node in leaves):
        for _, text in iterate_strings([dump_fields(record), dict(extras.metadata)]):
            for label, target in re.findall(_LINK, text):
                yield from (target, label + ITEM_SEPARATOR + target)


def _iterate_windows(strings: Sequence[str], separator: str, counts: set[int]) -> Iterator[str]:
    for count in sorted(counts)[:_MAX_DISTINCT_COUNTS]:
        yield from (
            separator.join(strings[start : start + count]) for start in range(len(strings) - count + 1)
        )


def _upgrade_summaries(
    extras: MarkdownExtras, record: PartialRecord, edited_nodes: Sequence[LayoutNode]
) -> dict[str, SummaryReference]:
    """Return the summary references. A summary whose field was edited is recomputed if it was a copy."""
    summaries = find_summary_references(record, extras.metadata, extras.dialect)
    for key, summary in summaries.items():
        old_checksums = [node.checksum for node in edited_nodes if node.role.value == summary.field.value]
        if summary.kind == "paraphrase" and old_checksums:
            was_copy = _compute_old_checksum(extras.metadata[key]) in old_checksums
            summaries[key] = SummaryReference(
                field=summary.field, kind="derived" if was_copy else "paraphrase"
            )
    return summaries


def _upgrade_anchors(extras: MarkdownExtras, record: PartialRecord) -> dict[tuple[str, str], str]:
    """Return the fingerprint for each anchor and option index. Without layout, the index is empty."""
    options = record.options_considered or []
    checksums = {_compute_old_checksum("")[:_ANCHOR_PART_LENGTH]: compute_checksum("")}
    positions = {}
    for option, fingerprint in zip(options, compute_fingerprints(options), strict=True):
        texts = (option.name or "", *(ITEM_SEPARATOR.join(get_points(option, role)) for role in POINT_ROLES))
        parts = [_compute_old_checksum(text)[:_ANCHOR_PART_LENGTH] for text in texts]
        checksums.update(zip(parts, (fingerprint.name, fingerprint.pros, fingerprint.cons), strict=True))
        positions["".join(parts)] = fingerprint.position
    keys = dict.fromkeys((node.checksum, node.name) for node in extras.nodes if node.children)
    content_anchors = list(dict.fromkeys(entry.option for entry in extras.content if entry.option))
    option_count = len({index for _, index in keys}) or len(content_anchors)
    known_anchors = {anchor for anchor, _ in keys}
    keys |= dict.fromkeys((anchor, "") for anchor in content_anchors if anchor not in known_anchors)
    fingerprints = {}
    for anchor, index in keys:
        name, pros, cons = (
            checksums.get(anchor[start : start + _ANCHOR_PART_LENGTH], "?") for start in (0, 4, 8)
        )
        if index:
            position = int(index)
        else:
            position = positions.get(
                anchor,
                content_anchors.index(anchor)
                if option_count == len(options)
                else -1 - content_anchors.index(anchor),
            )
        fingerprints[anchor, index] = str(Fingerprint(position, option_count, name, pros, cons))
    return fingerprints


def _find_status_labels(extras: MarkdownExtras, record: PartialRecord) -> dict[str, str]:
    vocabulary = extras.dialect.vocabulary
    for key, value in extras.metadata.items():
        if get_label(key, vocabulary) == STATUS_LABEL and isinstance(value, str):
            label = get_status_label(value, vocabulary)
            if record.status and label != record.status and extras.dialect.get_status(label) == record.status:
                return {record.status: label}
    return {}
