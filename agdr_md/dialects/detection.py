"""Detects a record's dialect from its outline, with the file's name and directory as hints."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import PurePath

from ..syntax.blocks import Block, BlockKind
from ..syntax.frontmatter import FrontmatterEntry
from ..syntax.source import SourceText
from .registry import BUILT_IN_NAMES, BUILT_IN_REGISTRY

_MAX_PREAMBLE_LINES = 20


@cache
def _compile_patterns(name: str, *, has_loose_rules: bool) -> list[tuple[re.Pattern[str], int]]:
    dialect = BUILT_IN_REGISTRY.get_dialect(name)
    patterns = {**dialect.detection_patterns, **(dialect.loose_detection_patterns if has_loose_rules else {})}
    return [(re.compile(pattern, re.MULTILINE), weight) for pattern, weight in patterns.items()]


def detect_dialect_name(
    source: SourceText,
    entries: Sequence[FrontmatterEntry],
    blocks: Sequence[Block],
    path: PurePath | None,
    *,
    has_loose_rules: bool,
) -> str:
    """Return the built-in dialect whose patterns score highest on the outline.

    The outline has a line for the file, its directory, each key, each heading of level 1 or 2, and each
    line of text before the first section.
    """
    lines = [f"file {path.name}", f"folder {path.parent.name}"] if path else []
    if entries:
        lines += ["---", *(f"{entry.key}: {str(entry.value)[:20]}" for entry in entries)]
    is_in_preamble = True
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind is BlockKind.HEADING and block.level <= 2:
            lines.append(f"{'#' * block.level} {block.text[:60]}")
            is_in_preamble &= block.level == 1
        elif is_in_preamble and block.kind in (BlockKind.PARAGRAPH, BlockKind.QUOTE, BlockKind.LIST):
            block_lines = source.lines[block.line_index : following.line_index if following else None]
            lines += [line[:40] for line in block_lines[:_MAX_PREAMBLE_LINES]]
    outline = "\n".join(lines)

    def compute_score(name: str) -> int:
        return sum(
            [
                weight
                for pattern, weight in _compile_patterns(name, has_loose_rules=has_loose_rules)
                if pattern.search(outline)
            ]
        )

    return max(BUILT_IN_NAMES, key=compute_score)
