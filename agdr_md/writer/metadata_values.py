"""Rewrites the value of one metadata entry, so that it states what the fields hold."""

import re

from agdr_model.fields import SUPERSEDED, FieldName
from agdr_model.identifiers import get_digits
from agdr_model.relations import SUPERSEDED_BY, SUPERSEDES

from ..dialects.schema import MetadataLocation
from ..metadata.keys import (
    FIELD_BY_LABEL,
    STATUS_LABEL,
    get_canonical_value,
    get_relation,
)
from ..metadata.link_targets import can_format_link
from ..metadata.status import get_status_label, match_status_word
from ..metadata.values import (
    ParsedValue,
)
from ..vocabulary.vocabulary import ENGLISH
from .metadata_editor import YAML_LOCATIONS, MetadataEditor, MetadataEntry


def sync_field_entry(editor: MetadataEditor, entry: MetadataEntry) -> None:
    """Make `entry` say what its field says."""
    field = FIELD_BY_LABEL[entry.label]
    value = get_canonical_value(entry.label, editor.values)
    if value and field is FieldName.STATUS:
        value = _format_status(editor, entry)
        old = editor.parse_entry(entry)
        if old.value and _sync_status_history(editor, entry, old, value):
            return
        if old.value:
            editor.set_value(entry, _replace_status(editor, entry.value, old, value))
            return
    elif value and entry.label == "adr":
        value = get_digits(value)
    elif (
        value
        and field is FieldName.ID
        and not editor.dialect.follows_specification
        and can_format_link(value)
    ):
        value = f"ADR-{get_digits(value)}"
    editor.preserve_original_value(entry)
    editor.set_value(entry, value)


def _sync_status_history(
    editor: MetadataEditor, entry: MetadataEntry, old: ParsedValue, new_text: str
) -> bool:
    """In a dialect that appends to the Status section, add or remove the supersession.

    Return whether `entry` is done.
    """
    if (
        not editor.dialect.workflow.appends_status
        or entry.spec.location is not MetadataLocation.STATUS_SECTION
        or not entry.node
    ):
        return False
    history = [
        other
        for other in editor.entries
        if other.label == STATUS_LABEL and other.spec.location is entry.spec.location
    ]
    if old.value == SUPERSEDED:
        is_withdrawn = entry is not history[0] and editor.values[FieldName.STATUS] != SUPERSEDED
        if is_withdrawn:
            editor.entries.remove(entry)
        return is_withdrawn
    new_entry = editor.create_entry(entry.spec, new_text)
    if not editor.parse_entry(new_entry).links:
        return False
    if all(editor.parse_entry(other).value != SUPERSEDED for other in history):
        editor.entries.insert(editor.entries.index(history[-1]) + 1, new_entry)
    return True


def _replace_status(editor: MetadataEditor, old_text: str, old: ParsedValue, new_text: str) -> str:
    old_label, new_label = (
        get_status_label(text, editor.vocabulary).lower() for text in (old_text, new_text)
    )
    if old.has_extra_text and old.value != SUPERSEDED and old_label != new_label:
        return f"{new_text} (was: {old_text})"  # its date or remark does not apply to the new status
    start, end = old.status_span
    old_text = old_text.strip()
    earlier = old.value == SUPERSEDED and re.fullmatch(r" \(was: (.*)\)", old_text[end:])
    if earlier and get_status_label(earlier[1], editor.vocabulary).lower() == new_label:
        return earlier[1]
    return old_text[:start] + new_text + old_text[end:]


def _format_status(editor: MetadataEditor, entry: MetadataEntry) -> str:
    label = editor.status_label
    old_text = entry.value if isinstance(entry.value, str) else ""
    is_in_frontmatter = entry.spec.location is MetadataLocation.FRONTMATTER
    if editor.dialect.follows_specification and is_in_frontmatter:
        return label
    old_word = match_status_word(old_text, editor.vocabulary)
    language = (
        old_word.term.language
        if old_word
        else (ENGLISH if editor.builder.is_new else editor.builder.language)
    )
    names_successor = (
        entry.spec.link_format
        or (editor.dialect.link_location and SUPERSEDED_BY not in editor.specs)
        or (
            editor.avoids_yaml
            and SUPERSEDED_BY in editor.specs
            and editor.specs[SUPERSEDED_BY].location in YAML_LOCATIONS
        )
    )
    term = editor.vocabulary.get_table("statuses").get(label)
    is_superseded = editor.values[FieldName.STATUS] == SUPERSEDED and term and term.key == SUPERSEDED
    successors = editor.format_links(SUPERSEDED_BY, entry.spec) if is_superseded and names_successor else ""
    if term and term.language == ENGLISH and language != ENGLISH and not editor.dialect.status_overrides:
        label = editor.vocabulary.get_table("statuses").get_phrase(term.key, language) or label
    else:
        language = term.language if term else ENGLISH
    if successors:
        phrase = editor.vocabulary.get_table("relations").get_phrase(SUPERSEDED_BY, language)
        label = phrase or "superseded by"
    old_label = get_status_label(old_text, editor.vocabulary)
    is_capitalised = not old_label[0].islower() if old_text else not is_in_frontmatter
    if old_text.isupper():
        label = label.upper().replace(" BY", " by")
    elif label[0].lower() != label[0].upper():  # its script has case
        label = label.capitalize() if is_capitalised else label.lower()
    return f"{label} {successors}" if successors else label


def sync_link_entry(editor: MetadataEditor, entry: MetadataEntry) -> None:
    """Make `entry` state the links that the fields hold, and no others."""
    if entry.label == STATUS_LABEL:
        sync_field_entry(editor, entry)
        if entry in editor.entries and not set(editor.parse_entry(entry).links) <= set(editor.links):
            editor.preserve_original_value(entry)
            editor.set_value(entry, _format_status(editor, entry))
        return
    editor.preserve_original_value(entry)
    relation = get_relation(entry.label, editor.dialect) or ""
    links = [link for link in editor.links if link.relation == relation]
    if relation == SUPERSEDES and not editor.dialect.link_location:
        # The specification's `supersedes` takes one id, and `also-supersedes` has the others.
        first_links = links[:1] if SUPERSEDES in editor.values else []
        links = first_links if entry.label == SUPERSEDES else links[1:]
    editor.set_value(entry, editor.format_links(relation, entry.spec, links) or None)
