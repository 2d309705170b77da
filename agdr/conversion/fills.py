"""Values that the user supplies for what a record lacks."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from agdr_md import (
    BUILT_IN_REGISTRY,
    FIELD_BY_LABEL,
    Dialect,
    DialectRegistry,
    MetadataItem,
    normalize_key,
    parse_metadata_value,
)
from agdr_model.codes import FindingCode
from agdr_model.fields import METADATA_FIELDS, STATUSES, SUPERSEDED, TRIGGERS, FieldName
from agdr_model.findings import Finding, create_error, create_note, create_warning, format_excerpt
from agdr_model.relations import SUPERSEDED_BY, get_links
lazy from agdr_md import Document, find_metadata_key, get_label

from ..errors import create_usage_error
from ..io.sources import InputSource
lazy from ..io.git import AdditionTime, find_addition_times

GIT = "git"
_TEXT_FIELDS = {
    "title": FieldName.TITLE, "ystatement": FieldName.Y_STATEMENT, "y-statement": FieldName.Y_STATEMENT,
    "context": FieldName.CONTEXT, "decision": FieldName.DECISION,
}  # fmt: skip
_EXPECTED_VALUES = {
    FieldName.STATUS: f"one of {', '.join(STATUSES)}",
    FieldName.TRIGGER: f"one of {', '.join(TRIGGERS)}",
    FieldName.TIMESTAMP: 'YYYY-MM-DD, an RFC 3339 timestamp, or "git"',
    FieldName.ID: "a number, such as AgDR-0007",
    FieldName.SUPERSEDES: "a number, such as AgDR-0007",
}


@dataclass(frozen=True)
class Fills:
    """`fields` are the record's, and `keys` a dialect's.

    `replaceable_fields` may replace an unreadable value.
    """

    fields: Mapping[FieldName, str] = frozendict()
    keys: Mapping[str, str] = frozendict()
    replaceable_fields: frozenset[FieldName] = frozenset()
    addition_times: Mapping[Path, AdditionTime] | None = None

    def override_with(self, other: Fills) -> Fills:
        """Return these project-wide fills under `other`. Only those of `other` replace a stated value."""
        return Fills({**self.fields, **other.fields}, {**self.keys, **other.keys}, other.replaceable_fields)

    def prepare_batch(self, sources: Sequence[InputSource], *, is_single_record: bool) -> Fills:
        """Look up the history of all `sources` at once.

        Only a single named record has its status replaced.
        """
        fills = (
            self
            if is_single_record
            else replace(self, replaceable_fields=self.replaceable_fields - {FieldName.STATUS})
        )
        if self.fields.get(FieldName.TIMESTAMP) == GIT:
            return replace(fills, addition_times=find_addition_times(source.path for source in sources))
        return fills

    def fill_document(
        self, document: Document, path: PurePath | None, dialect: Dialect | None = None
    ) -> tuple[Document, list[Finding]]:
        """Return `document` with the missing fields and the missing keys of `dialect` filled."""
        if not self.fields and not self.keys:
            return document, []
        metadata = dict(document.extras.metadata)
        changes: dict[str, object] = {}
        findings = []
        for field in self.fields:
            # The placeholder of a new record counts as missing.
            if f"{{{field}}}" in (document.record.get_field(field), metadata.get(field)):
                metadata.pop(field, None)
            elif document.record.get_field(field) is not None:
                continue
            value, finding = self._choose_value(field, document.replace_metadata(metadata), path)
            findings.append(
                finding._replace(line=document.source_map.get_line(f"/{field}"), field=f"/{field}")
            )
            if value is not None:
                changes[field] = [value] if field is FieldName.CONTEXT else value
        for spec in (dialect or document.dialect).metadata:
            key, text = find_metadata_key(spec, metadata), self.keys.get(normalize_key(spec.key))
            if text and (
                not metadata.get(key)
                or metadata[key] == spec.initial_value.replace("{{", "{").replace("}}", "}")
            ):
                metadata[key] = (
                    [item.strip() for item in text.split(",")] if spec.empty_value == "[]" else text
                )
                findings.append(
                    create_note(
                        FindingCode.FILLED_VALUE,
                        f"filled {key} with {format_excerpt(text)}",
                        line=1,
                        field=f"/{key}",
                    )
                )
        return document.update_fields(**changes).replace_metadata(metadata), findings

    def _choose_value(
        self, field: FieldName, document: Document, path: PurePath | None
    ) -> tuple[str | None, Finding]:
        value = self.fields[field]
        stated_value = next(_iterate_stated_values(document, field), None)
        if stated_value and field not in self.replaceable_fields:
            message = (
                f"{field} {format_excerpt(stated_value)} is stated, so a general fill does not replace it"
            )
            return None, create_warning(
                FindingCode.FILL_REFUSED, message, hint=f"name this one file with --fill {field}=VALUE"
            )
        is_general_status = field is FieldName.STATUS and field not in self.replaceable_fields
        if is_general_status and any(link.relation == SUPERSEDED_BY for link in get_links(document.record)):
            value = SUPERSEDED
        if field is FieldName.TIMESTAMP and value == GIT:
            addition = AdditionTime(None, "the record comes from no file")
            if path and Path(path).is_file():
                addition = (self.addition_times or find_addition_times([Path(path)]))[Path(path)]
            if not addition.timestamp:
                return None, create_error(FindingCode.NO_HISTORY, f"no timestamp from git: {addition.reason}")
            value = addition.timestamp
        return value, create_note(FindingCode.FILLED_VALUE, f"filled {field} with {format_excerpt(value)}")


def _iterate_stated_values(document: Document, field: FieldName) -> Iterator[object]:
    for key, value in document.extras.metadata.items():
        if value and FIELD_BY_LABEL.get(get_label(key, document.dialect.vocabulary)) is field:
            yield value


def _get_fillable_keys(registry: DialectRegistry) -> dict[str, Sequence[str]]:
    """Return the allowed values, if they are restricted, of each key that a dialect has."""
    return {
        normalize_key(spec.key): spec.choices
        for name in registry.names
        for spec in registry.get_dialect(name).metadata
    }


def parse_fills(values: Mapping[str, str] | Fills | None, registry: DialectRegistry) -> Fills:
    """Return the validated fills in `values`. Raise `AgdrError` for an unknown key or an invalid value."""
    if isinstance(values, Fills):
        return values
    fields: dict[FieldName, str] = {}
    keys: dict[str, str] = {}
    for key, text in (values or {}).items():
        label = normalize_key(key)
        field = (
            FIELD_BY_LABEL.get(label)
            or _TEXT_FIELDS.get(label)
            or (FieldName(label) if label in METADATA_FIELDS else None)
        )
        if field:
            fields[field] = _require_value(
                key, text, _parse_field_value(field, text, registry), _EXPECTED_VALUES.get(field)
            )
            continue
        fillable_keys = _get_fillable_keys(registry)
        if label not in fillable_keys:
            names = sorted({*METADATA_FIELDS, *_TEXT_FIELDS.values(), *fillable_keys})
            raise create_usage_error(
                f"{format_excerpt(key)} cannot be filled", f"these can: {', '.join(names)}"
            )
        choices = fillable_keys[label]
        value = (
            next((choice for choice in choices if choice.lower() == text.lower()), None) if choices else text
        )
        expected = f"one of {', '.join(choices)}" if choices else None
        keys[label] = _require_value(key, text, value, expected)
    return Fills(fields, keys, frozenset(fields))


def _require_value(key: str, text: str, value: str | None, expected: str | None) -> str:
    if not value:
        raise create_usage_error(
            f"invalid --fill value for {key}: {format_excerpt(text)}; expected {expected or 'some text'}"
        )
    return value


def _parse_field_value(field: FieldName, text: str, registry: DialectRegistry) -> str | None:
    if field not in _EXPECTED_VALUES or (field is FieldName.TIMESTAMP and text == GIT):
        return text
    key = FieldName.ID if field is FieldName.SUPERSEDES else field
    parsed = parse_metadata_value(MetadataItem(key, text), registry.get_dialect())
    return None if parsed.has_extra_text else parsed.value


def format_fill_option(finding: Finding, *, in_batch: bool = False) -> str | None:
    """Return the option that supplies the value which `finding` misses.

    In a batch, only one that records can share.
    """
    name = (finding.field or "/")[1:]
    is_text = name in _TEXT_FIELDS.values()
    is_fillable = (
        is_text or name in METADATA_FIELDS or normalize_key(name) in _get_fillable_keys(BUILT_IN_REGISTRY)
    )
    if (
        finding.code != FindingCode.MISSING_FIELD
        or not is_fillable
        or (in_batch and (is_text or name == FieldName.ID))
    ):
        return None
    if name == FieldName.TIMESTAMP:
        return f"--fill {name}={GIT}"
    return f"--fill {shlex.quote(name)}={'TEXT' if is_text else 'VALUE'}"
