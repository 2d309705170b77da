"""The record's field names and closed value sets. Importing this module does not import Pydantic."""

from enum import StrEnum
from typing import Final, Literal, get_args

Trigger = Literal["user-prompt", "hook", "automation", "self-initiated"]
Status = Literal["proposed", "executed", "superseded", "deprecated"]

TRIGGERS: tuple[Trigger, ...] = get_args(Trigger)
STATUSES: tuple[Status, ...] = get_args(Status)
PROPOSED: Final = "proposed"
EXECUTED: Final = "executed"
SUPERSEDED: Final = "superseded"
DEPRECATED: Final = "deprecated"

MEDIA_TYPE: Final = "application/vnd.agdr+json"
SPEC_VERSION: Final = "1.2"
EXTENSION_KEY: Final = "agdr.markdown"
MIN_OPTION_COUNT: Final = 2


class FieldName(StrEnum):
    """The JSON name of each field, in the specification's order."""

    MEDIA_TYPE = "mediaType"
    SPEC_VERSION = "specVersion"
    ID = "id"
    TIMESTAMP = "timestamp"
    AGENT = "agent"
    MODEL = "model"
    SESSION = "session"
    TRIGGER = "trigger"
    STATUS = "status"
    SUPERSEDES = "supersedes"
    TITLE = "title"
    Y_STATEMENT = "yStatement"
    CONTEXT = "context"
    OPTIONS_CONSIDERED = "optionsConsidered"
    DECISION = "decision"
    CONSEQUENCES = "consequences"
    ARTIFACTS = "artifacts"
    RELATED = "related"
    EXTENSIONS = "extensions"


ATTRIBUTE_NAMES: dict[str, str] = {field.value: field.name.lower() for field in FieldName}

_FIELDS = tuple(FieldName)
METADATA_FIELDS = _FIELDS[_FIELDS.index(FieldName.ID) : _FIELDS.index(FieldName.TITLE)]
BODY_FIELDS = _FIELDS[_FIELDS.index(FieldName.TITLE) : _FIELDS.index(FieldName.RELATED)]
LIST_FIELDS = (FieldName.CONTEXT, FieldName.CONSEQUENCES, FieldName.ARTIFACTS)
REQUIRED_FIELDS = tuple(
    field
    for field in METADATA_FIELDS + BODY_FIELDS
    if field not in (FieldName.SESSION, FieldName.SUPERSEDES, *LIST_FIELDS)
)
OPTIONS_POINTER: Final = "/optionsConsidered"


class Section(StrEnum):
    """A part of a Markdown record. The values are stored in the extension."""

    START = "start"
    FRONTMATTER = "frontmatter"
    TITLE = "title"
    STATUS = "status"
    Y_STATEMENT = "yStatement"
    CONTEXT = "context"
    OPTIONS = "optionsConsidered"
    DETAILS = "details"  # MADR's "Pros and Cons of the Options"
    DECISION = "decision"
    CONSEQUENCES = "consequences"
    ARTIFACTS = "artifacts"
    LINKS = "links"
    METADATA = "metadata"
    NOTES = "notes"
    EXTENSIONS = "overflow"


PREAMBLE_SECTIONS = (Section.START, Section.TITLE, Section.Y_STATEMENT)


class ContentKind(StrEnum):
    """The kind of a piece of Markdown that no field holds. The values are stored in the extension."""

    SECTION = "section"
    TEXT = "text"
    COMMENT = "comment"
    DEFINITION = "definition"
    HEADING = "heading"  # a qualifier after a section's name
    NAME = "name"  # an option's name in other words
    COLUMN = "column"
    CELL = "cell"
    PLACEHOLDER = "placeholder"  # an unfilled template text in place of the decision
