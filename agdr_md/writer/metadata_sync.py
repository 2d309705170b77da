"""Decides what each metadata entry says, changing only what no longer matches the fields."""

from collections.abc import Sequence

from agdr_model.fields import DEPRECATED, METADATA_FIELDS, SUPERSEDED, FieldName
from agdr_model.identifiers import parse_file_name
from agdr_model.relations import RELATED, SUPERSEDED_BY, SUPERSEDES, Link, get_links, split_links

from ..dialects.schema import MetadataLocation, MetadataSpec
from ..grammar.titles import find_id_in_title
from ..layout.checksums import LINKS_KEY
from ..layout.nodes import Role, find_node
from ..metadata.keys import (
    ALSO_SUPERSEDES,
    FIELD_BY_LABEL,
    LINK_LABEL,
    STATUS_LABEL,
    get_relation,
    is_title_key,
)
from ..metadata.status import get_status_label
from ..metadata.values import MetadataItem, ParsedValue, is_redundant_item, parse_metadata_value
from .builder import DocumentBuilder
from .metadata_editor import MetadataEditor, MetadataEntry
from .metadata_values import sync_field_entry, sync_link_entry

_SECTION_LOCATIONS = (MetadataLocation.STATUS_SECTION, MetadataLocation.LINKS_SECTION)


def sync_metadata(builder: DocumentBuilder, block_links: Sequence[Link]) -> MetadataEditor:
    """Return the entries to write. `block_links` are those that the AgDR Extensions block has already."""
    editor = MetadataEditor(builder)
    if builder.is_new:
        _add_dialect_entries(editor)
    for field in METADATA_FIELDS:
        if field is not FieldName.SUPERSEDES:
            _sync_field(editor, field)
    _sync_links(editor, block_links)
    if builder.dialect.follows_specification and not builder.options.partial:
        for field in METADATA_FIELDS:
            _conform_field(editor, field)
        _sync_links(editor, block_links)
    _add_unplaced_values(editor)
    return editor


def _add_dialect_entries(editor: MetadataEditor) -> None:
    keys_by_label = {editor.get_label(key): key for key in reversed(editor.unplaced)}
    for spec in editor.dialect.metadata:
        entry = editor.create_entry(spec)
        key, field = keys_by_label.get(entry.label, ""), FIELD_BY_LABEL.get(entry.label)
        if not editor.is_mapped(entry) or (field and field not in editor.values):
            # Text that gave no field keeps its key, if it gives none in this dialect either.
            entry.value = editor.unplaced.get(key)
            if editor.parse_entry(entry).value is None and key in editor.unplaced:
                del editor.unplaced[key]
            elif spec.empty_value is None:
                continue
        editor.entries.append(entry)
        if field in editor.values:
            sync_field_entry(editor, entry)
        elif editor.is_mapped(entry) and not field:
            sync_link_entry(editor, entry)


def _sync_field(editor: MetadataEditor, field: FieldName) -> None:
    expected, original = editor.values.get(field), editor.original.values.get(field)
    entries = [entry for entry in editor.entries if FIELD_BY_LABEL.get(entry.label) is field]
    is_new = editor.builder.is_new
    is_forced = field is FieldName.STATUS and editor.options.status_label
    is_current = field in editor.trusted_keys or (
        original == expected and not any(entry.is_stale for entry in entries)
    )
    if (is_new and entries and field is not FieldName.TIMESTAMP) or (is_current and not is_forced):
        return
    for entry in [] if is_new else entries:
        value = editor.parse_entry(entry).value
        is_other_date = field is FieldName.TIMESTAMP and value and original and value[:10] != original[:10]
        is_unread = (
            value is None
            and not entry.is_stale
            and (expected is None or entry is not entries[0] or _is_implied_id(editor, field))
        )
        if not is_other_date and not is_unread:
            sync_field_entry(editor, entry)
    if expected is None or _is_implied_id(editor, field):
        return
    # Until the links are updated, a link to a successor makes a deprecated status read as superseded.
    if expected == DEPRECATED and any(editor.parse_entry(entry).value == DEPRECATED for entry in entries):
        return
    labels = {entry.label for entry in editor.entries}
    for label in (
        *(label for label in editor.specs if FIELD_BY_LABEL.get(label) is field and label not in labels),
        field.value,
    ):
        if editor.resolve_entries().values.get(field) != expected:
            sync_field_entry(editor, editor.add_field_entry(label, editor.dialect.default_metadata_location))


def _is_implied_id(editor: MetadataEditor, field: FieldName) -> bool:
    """Return whether `field` is the id, and the title or the file name gives it."""
    if field is not FieldName.ID:
        return False
    record, nodes = editor.builder.record, editor.builder.nodes
    title_node = find_node(nodes, Role.TITLE)
    title_id = title_node and (
        title_node.name if editor.dialect.has_numbered_titles else find_id_in_title(record.title or "")
    )
    if title_id:
        return record.id == title_id
    implied_node = find_node(nodes, Role.IMPLIED_ID)
    return record.id in (implied_node and implied_node.name, parse_file_name(editor.options.file_name).id)


def _sync_links(editor: MetadataEditor, block_links: Sequence[Link]) -> None:
    stale_entries = [
        entry
        for entry in editor.entries
        if entry.is_stale and entry.label == SUPERSEDES and entry.value is None
    ]
    if LINKS_KEY in editor.trusted_keys or not (editor.links or editor.original.links or stale_entries):
        return
    is_reordered = split_links(editor.resolve_entries().links)[0] != editor.values.get(SUPERSEDES)
    for entry in list(editor.entries):
        links = editor.parse_entry(entry).links
        is_moved = is_reordered and any(link.relation == SUPERSEDES for link in links)
        if entry in stale_entries or is_moved or not set(links) <= set(editor.links):
            sync_link_entry(editor, entry)
    primary_link = Link(SUPERSEDES, editor.values.get(SUPERSEDES, ""))
    stated_links = {*editor.resolve_entries().links, *block_links}
    for link in editor.links:
        is_new = link not in editor.original.links and link not in block_links
        has_location = editor.dialect.link_location or link == primary_link or link in editor.original.links
        if (is_new or link not in stated_links) and (
            has_location or (editor.options.is_edit and link.relation == SUPERSEDES)
        ):
            _state_link(editor, link, is_primary=link == primary_link)
            stated_links = {*editor.resolve_entries().links, *block_links}


def _state_link(editor: MetadataEditor, link: Link, *, is_primary: bool) -> None:
    dialect = editor.dialect
    label = next(
        (label for label in editor.specs if get_relation(label, dialect) == link.relation), link.relation
    )
    if link.relation == SUPERSEDES and not is_primary and not dialect.link_location:
        label = ALSO_SUPERSEDES
    is_relation_label = get_relation(label, dialect) is not None
    entries = [entry for entry in editor.entries if entry.label == label and is_relation_label]
    if link.relation == SUPERSEDED_BY and editor.values.get(FieldName.STATUS) == SUPERSEDED:
        for entry in list(editor.entries):
            parsed = editor.parse_entry(entry)
            if entry.label == STATUS_LABEL and parsed.value and link not in parsed.links:
                sync_field_entry(editor, entry)
    has_key = label in editor.specs and not (
        editor.avoids_yaml and editor.specs[label].location is MetadataLocation.FRONTMATTER
    )
    if not entries and not has_key and link in editor.resolve_entries().links:
        return
    location = dialect.link_location or MetadataLocation.FRONTMATTER
    if editor.avoids_yaml and not has_key and location is not MetadataLocation.LINKS_SECTION:
        is_status_section = any(
            entry.spec.location is MetadataLocation.STATUS_SECTION for entry in editor.entries
        )
        location = MetadataLocation.STATUS_SECTION if is_status_section else MetadataLocation.LINE
    if entries or has_key or (location not in _SECTION_LOCATIONS and is_relation_label):
        entry = entries[0] if entries else editor.add_field_entry(label, location)
        if link not in editor.parse_entry(entry).links:
            sync_link_entry(editor, entry)
    elif location in _SECTION_LOCATIONS and link.relation != SUPERSEDED_BY:
        _add_link_phrase(editor, link, location)


def _add_link_phrase(editor: MetadataEditor, link: Link, location: MetadataLocation) -> None:
    """Add an entry such as "Amends ADR-3", if it reads back as exactly that link."""
    spec = MetadataSpec(LINK_LABEL, location)
    phrase = "Related to" if link.relation == RELATED else link.relation.replace("-", " ").capitalize()
    if not editor.builder.is_new:
        phrase = (
            editor.vocabulary.get_table("relations").get_phrase(link.relation, editor.builder.language)
            or phrase
        )
    entry = editor.create_entry(spec, f"{phrase} {editor.format_links(link.relation, spec, [link])}")
    is_status = (
        location is MetadataLocation.STATUS_SECTION
        and parse_metadata_value(MetadataItem(STATUS_LABEL, entry.value), editor.dialect).value
    )
    if editor.parse_entry(entry) == ParsedValue(links=(link,)) and not is_status:
        editor.entries.append(entry)


def _conform_field(editor: MetadataEditor, field: FieldName) -> None:
    """Give the frontmatter `field` under its own key, spelled as the specification requires."""
    entries = (
        entry
        for entry in editor.entries
        if entry.spec.key == field and entry.spec.location is MetadataLocation.FRONTMATTER
    )
    entry, value = next(entries, None), editor.values.get(field)
    if not entry:
        if value is not None:
            editor.set_value(editor.add_field_entry(field.value, MetadataLocation.FRONTMATTER), value)
        return
    parsed = editor.parse_entry(entry)
    keeps_status_word = (
        field is FieldName.STATUS
        and not editor.options.normalizes_status
        and (parsed.value == value or field in editor.trusted_keys)
    )
    is_unreadable = value is None and field is not FieldName.SUPERSEDES and parsed.has_extra_text
    if (value is not None and entry.value == value) or keeps_status_word or is_unreadable:
        return
    if field is FieldName.SUPERSEDES and value is None and parsed.links:
        _relabel_partial_supersession(editor, entry, parsed)
        return
    has_own_word = (
        field is FieldName.STATUS and get_status_label(str(entry.value), editor.vocabulary).lower() != value
    )
    if has_own_word and entry.value and not parsed.has_extra_text:
        editor.add_custom_entry("original-status", entry.value, after=entry)
    editor.preserve_original_value(entry)
    editor.set_value(entry, value)


def _relabel_partial_supersession(editor: MetadataEditor, entry: MetadataEntry, parsed: ParsedValue) -> None:
    """Move a value such as `AgDR-0001 (one row only)` from `supersedes`, which takes only an id."""
    relation = parsed.links[0].relation
    is_free = relation != SUPERSEDES and all(other.label != relation for other in editor.entries)
    editor.add_custom_entry(relation if is_free else f"original-{SUPERSEDES}", entry.value, after=entry)
    editor.set_value(entry, None)


def _add_unplaced_values(editor: MetadataEditor) -> None:
    """Add the stored keys that no node shows. One that would change a field gets another name."""
    labels = {entry.label for entry in editor.entries}
    for key in list(editor.unplaced):
        value = editor.unplaced.pop(key)
        spec = (
            editor.create_spec(key, editor.custom_key_location)
            if isinstance(value, str)
            else MetadataSpec(key, editor.custom_key_location)
        )
        entry = editor.create_entry(spec, value)
        if not editor.is_mapped(entry):
            would_be_title = is_title_key(key, editor.dialect.vocabulary) and (
                editor.dialect.has_frontmatter_title or editor.builder.record.title is None
            )
            if would_be_title and editor.dialect.has_frontmatter:
                editor.add_custom_entry("original-title", value)
                continue
            if entry.label in editor.specs and entry.label not in labels:
                entry.spec = editor.specs[entry.label]
            editor.entries.append(entry)
        elif not _is_redundant(editor, entry):
            is_free = (
                entry.label == key
                and key not in (*labels, LINK_LABEL)
                and (editor.options.partial or key not in METADATA_FIELDS)
            )
            if is_free and not _changes_fields(editor, entry):
                editor.entries.append(entry)
            else:
                editor.add_custom_entry(f"original-{entry.label}", value)


def _is_redundant(editor: MetadataEditor, entry: MetadataEntry) -> bool:
    parsed = editor.parse_entry(entry)
    is_written_label = (
        entry.label == STATUS_LABEL
        and get_status_label(str(entry.value), editor.vocabulary).lower() == editor.status_label.lower()
    )
    is_outdated = entry.label == STATUS_LABEL and parsed.value not in (None, editor.values.get(STATUS_LABEL))
    # Version 1 of the extension preserved the old word, except in an edit.
    drops_old_word = editor.options.is_edit or editor.vocabulary.has_loose_rules
    is_replaced = is_outdated and drops_old_word and not editor.options.is_migration
    if (is_written_label or is_replaced) and not parsed.has_extra_text and not parsed.links:
        return True
    item = MetadataItem(entry.spec.key, entry.value)
    return is_redundant_item(
        item, editor.values, get_links(editor.builder.record), editor.dialect, editor.options.link_targets
    )


def _changes_fields(editor: MetadataEditor, entry: MetadataEntry) -> bool:
    before, after = editor.resolve_entries(), editor.resolve_entries(entry)
    return before.values != after.values or before.links != after.links
