"""A record's metadata entries under edit, and the operations on one entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from agdr_model.fields import DEPRECATED, FieldName, Section
from agdr_model.identifiers import is_record_id
from agdr_model.relations import SUPERSEDED_BY, SUPERSEDES, Link, get_links

from ..dialects.schema import MetadataLocation, MetadataSpec
from ..layout.checksums import compute_field_checksums, matches_value
from ..layout.extras import get_metadata_values
from ..layout.nodes import CLOSING_FENCE, METADATA_FENCE, METADATA_ROLES, LayoutNode, Role, Shape
from ..metadata.keys import (
    STATUS_LABEL,
    get_canonical_value,
    get_label,
    is_mapped_key,
)
from ..metadata.link_phrases import find_mentioned_links
from ..metadata.link_targets import can_format_link, format_link
from ..metadata.status import get_status_label
from ..metadata.values import (
    MetadataItem,
    ParsedValue,
    ResolvedMetadata,
    parse_metadata_value,
    resolve_metadata,
)
from .builder import DocumentBuilder

_LOCATION_BY_SECTION = {
    Section.STATUS: MetadataLocation.STATUS_SECTION,
    Section.LINKS: MetadataLocation.LINKS_SECTION,
}
YAML_LOCATIONS = (MetadataLocation.FRONTMATTER, MetadataLocation.METADATA_SECTION)


@dataclass(eq=False, slots=True)
class MetadataEntry:
    """An entry that has a node and is not changed is written as it was."""

    spec: MetadataSpec
    label: str
    value: Any
    node: LayoutNode | None = None
    is_changed: bool = True
    is_stale: bool = False  # its text was its field's value, and that has changed


class MetadataEditor:
    def __init__(self, builder: DocumentBuilder) -> None:
        self.builder, self.dialect, self.options = builder, builder.dialect, builder.options
        self.vocabulary = builder.vocabulary
        self.values = get_metadata_values(builder.record)
        self.unplaced = dict(builder.extras.metadata)  # stored values that have no entry yet
        self.mentioned_links = [
            link
            for node in builder.nodes
            if node.role is Role.ARTIFACTS and node.name
            for link in find_mentioned_links(node.text, self.vocabulary)
        ]
        self.specs = {self.get_label(spec.key): spec for spec in reversed(self.dialect.metadata)}
        self.entries = self._load_entries()
        self.original = self.resolve_entries()
        self.links = [link for link in get_links(builder.record) if self._can_state(link)]
        self.trusted_keys = self._find_trusted_keys()
        self.status_label = self._choose_status_label()
        # A record that has its metadata in the body, and no YAML, does not gain YAML from an edit.
        has_yaml = builder.find_fence(CLOSING_FENCE) is not None
        self.avoids_yaml = (
            self.options.is_edit
            and bool(self.entries)
            and not has_yaml
            and not (self.dialect.follows_specification and not self.options.partial)
        )

    def get_label(self, key: str) -> str:
        return get_label(key, self.vocabulary)

    def create_entry(self, spec: MetadataSpec, value: Any = None) -> MetadataEntry:
        return MetadataEntry(spec, self.get_label(spec.key), value)

    def resolve_entries(self, *extra_entries: MetadataEntry) -> ResolvedMetadata:
        items = [MetadataItem(entry.spec.key, entry.value) for entry in (*self.entries, *extra_entries)]
        return resolve_metadata(items, self.dialect, self.mentioned_links)

    def is_mapped(self, entry: MetadataEntry) -> bool:
        return is_mapped_key(entry.spec.key, self.dialect)

    def parse_entry(self, entry: MetadataEntry) -> ParsedValue:
        return parse_metadata_value(MetadataItem(entry.spec.key, entry.value), self.dialect)

    def _load_entries(self) -> list[MetadataEntry]:
        entries = []
        yaml_location = MetadataLocation.FRONTMATTER
        for node in self.builder.nodes:
            if node.role is Role.FENCE and node.name == METADATA_FENCE:
                yaml_location = MetadataLocation.METADATA_SECTION
            if node.role not in METADATA_ROLES:
                continue
            label = self.get_label(node.name)
            location = {Shape.YAML: yaml_location, Shape.SPAN: MetadataLocation.SPAN}.get(
                node.shape
            ) or _LOCATION_BY_SECTION.get(node.section, MetadataLocation.LINE)
            specs = (
                spec
                for spec in self.dialect.metadata
                if spec.location is location and self.get_label(spec.key) == label
            )
            is_stored = node.name in self.unplaced
            value = self.unplaced.pop(node.name) if is_stored else get_canonical_value(label, self.values)
            is_unchanged = matches_value(node.checksum, value)
            entry = MetadataEntry(
                next(specs, MetadataSpec(label, location))._replace(key=node.name), label, value, node
            )
            entry.is_changed = not is_unchanged or (
                node.role is Role.INVALID_METADATA and not self.options.partial
            )
            if not is_stored and not is_unchanged:
                entry.value, entry.is_stale = None, True
            if is_stored or self.is_mapped(entry):
                entries.append(entry)
        return entries

    def _find_trusted_keys(self) -> set[str]:
        """Return the unedited fields that no entry states: inferred ones, and those of another reader."""
        stored = self.builder.extras.field_checksums
        if not stored or self.builder.is_new or not self.options.trusts_checksums:
            return set()
        current = compute_field_checksums(self.values, get_links(self.builder.record))
        resolved = compute_field_checksums(self.original.values, self.original.links)
        return {
            key for key, checksum in stored.items() if current[key] == checksum and resolved[key] != checksum
        }

    def _can_state(self, link: Link) -> bool:
        """Return whether stating `link` would leave the other fields as they are."""
        if not can_format_link(link.target) and link not in self.original.links:
            return False
        if link.relation == SUPERSEDES:
            return SUPERSEDES in self.values or not is_record_id(link.target)
        return link.relation != SUPERSEDED_BY or self.values.get(FieldName.STATUS) != DEPRECATED

    def _choose_status_label(self) -> str:
        status = self.builder.record.status
        if self.options.status_label or not status:
            return self.options.status_label
        stored = self.unplaced.get(STATUS_LABEL)
        stored_label = get_status_label(stored, self.vocabulary) if isinstance(stored, str) else ""
        return (
            stored_label
            if self.dialect.get_status(stored_label) == status
            else self.dialect.status_labels[status]
        )

    def create_spec(self, key: str, location: MetadataLocation) -> MetadataSpec:
        if location in YAML_LOCATIONS and self.avoids_yaml:
            location = MetadataLocation.LINE
        return MetadataSpec(key if location in YAML_LOCATIONS else key.replace("-", " ").title(), location)

    @property
    def custom_key_location(self) -> MetadataLocation:
        return (
            MetadataLocation.FRONTMATTER
            if self.dialect.has_frontmatter
            else MetadataLocation.METADATA_SECTION
        )

    def preserve_original_value(self, entry: MetadataEntry) -> None:
        """Copy a value that is about to be replaced to `original-<label>`, if it says more than its field."""
        if self.parse_entry(entry).has_extra_text:
            self.add_custom_entry(f"original-{entry.label}", entry.value, after=entry)

    def add_custom_entry(self, key: str, value: Any, *, after: MetadataEntry | None = None) -> None:
        used_keys = {entry.spec.key for entry in self.entries} | self.unplaced.keys()
        unique_key, number = key, 1
        while unique_key in used_keys:
            number += 1
            unique_key = f"{key}-{number}"
        entry = self.create_entry(self.create_spec(unique_key, self.custom_key_location), value)
        self.entries.insert(self.entries.index(after) + 1 if after else len(self.entries), entry)

    def add_field_entry(self, label: str, location: MetadataLocation) -> MetadataEntry:
        """Add an empty entry for a field or a relation, in the dialect's order if it has a key for it."""
        spec = self.specs.get(label)
        index = len(self.entries)
        if spec and spec.location is MetadataLocation.FRONTMATTER and self.avoids_yaml:
            spec = self.create_spec(label, spec.location)._replace(link_format=spec.link_format)
        elif spec and spec.location is MetadataLocation.FRONTMATTER:
            earlier_labels = [
                self.get_label(earlier.key)
                for earlier in self.dialect.metadata[: self.dialect.metadata.index(spec)]
            ]
            ends = (
                end
                for end, entry in enumerate(self.entries, 1)
                if entry.spec.key in earlier_labels and entry.spec.location is spec.location
            )
            index = max(ends, default=0)
        entry = self.create_entry(spec or self.create_spec(label, location))
        self.entries.insert(index, entry)
        return entry

    def set_value(self, entry: MetadataEntry, value: Any) -> None:
        """Set the value of `entry`. None removes it, unless the dialect writes it empty."""
        if value is None and entry.spec.empty_value is None:
            self.entries.remove(entry)
        elif value is None:
            entry.value = (
                None if entry.spec.location is MetadataLocation.FRONTMATTER else entry.spec.empty_value
            )
            entry.is_changed = True
        elif value != entry.value:
            entry.value, entry.is_changed = value, True

    def format_links(self, relation: str, spec: MetadataSpec, links: Sequence[Link] | None = None) -> str:
        targets = [
            link.target for link in (self.links if links is None else links) if link.relation == relation
        ]
        link_format = spec.link_format or self.dialect.link_format
        if len(targets) > 1 or not self.options.today:
            link_format = link_format.partition(":")[0]
        return ", ".join(
            format_link(target, link_format, self.options.link_targets, self.options.today)
            for target in targets
        )
