"""What a caller of the writer knows that the record does not."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..metadata.link_targets import LinkTarget


@dataclass(frozen=True, slots=True, kw_only=True)
class WriteOptions:
    partial: bool = False  # the output need not conform to the specification
    is_edit: bool = False  # of an existing file: links may be reordered, and the record's style is followed
    is_migration: bool = False  # only the running text has nodes
    normalizes_status: bool = False  # a status word becomes the specification's
    file_name: str = ""  # can stand for the id
    link_targets: Mapping[str, LinkTarget] = frozendict()  # by id
    status_label: str = ""  # the status to write, in the dialect's words
    today: str = ""
    verified_text: str | None = None  # a text that is known to read as the record
    # The writer changes the following when an attempt does not read back.
    prefers_table: bool = False
    trusts_checksums: bool = True
    escapes_keywords: bool = False
