"""The JSON block under `## AgDR Extensions`, which holds the fields that have no Markdown form."""

import json
from collections.abc import Mapping
from typing import Any

from agdr_model.fields import FieldName
lazy from agdr_model.record import PartialRecord

from ..layout.nodes import LayoutNode

BLOCK_FIELDS = (FieldName.SPEC_VERSION.value, FieldName.RELATED.value, FieldName.EXTENSIONS.value)
_RELATED_KEYS = ("rel", "type", "id", "href")


def format_block(values: Mapping[str, Any]) -> str:
    if "related" in values:
        related = [{key: item[key] for key in _RELATED_KEYS if key in item} for item in values["related"]]
        values = {**values, "related": related}
    return json.dumps(values, ensure_ascii=False, indent=2)


def get_block_values(record: PartialRecord) -> dict[str, Any]:
    return record.model_dump(include={"spec_version", "related", "extensions"})


def select_shown_values(record: PartialRecord, node: LayoutNode) -> dict[str, Any]:
    """Return the part of `record` that the block `node` would show if nothing has changed."""
    all_values: dict[str, Any] = {"extensions": {}} | get_block_values(record)
    values: dict[str, Any] = {key: all_values[key] for key in node.name.split(",") if key in all_values}
    if "related" in values:
        values["related"] = values["related"][: node.count]
    return values
