"""The `agdr.markdown` extension as Pydantic models. This is a stored format: see docs/extension.md."""

from typing import Annotated, Any, Final, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from .fields import EXTENSION_KEY, ContentKind, FieldName, Section, Status

EXTENSION_VERSION: Final = 2
EXTENSION_POINTER: Final = f"/extensions/{EXTENSION_KEY}"


class _StoredModel(BaseModel):
    model_config = ConfigDict(
        strict=True,
        extra="forbid",
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
    )


class UnmappedContent(_StoredModel):
    """Markdown that no field holds. `section` is the part of the record that it is in or follows."""

    id: int | None = None  # how the layout refers to it; absent in an entry that a user added
    kind: Annotated[ContentKind, Field(strict=False)] | None = None
    section: Annotated[Section, Field(strict=False)] | None = Field(
        default=None, validation_alias="place", serialization_alias="place"
    )
    markdown: str
    option: str = ""  # the fingerprint of the option that it belongs to
    column: str = ""
    line: int | None = Field(default=None, exclude=True)


class SummaryReference(_StoredModel):
    """Ties a metadata key to the field that it summarises.

    `derived` and `excerpt` summaries are computed from the field, so their text is not stored. An
    `excerpt` is `start:end` of the line with `checksum`; a `paraphrase` has the checksum of the field.
    """

    field: Annotated[FieldName, Field(strict=False)]
    kind: Literal["derived", "excerpt", "paraphrase"]
    checksum: str = ""
    start: int = 0
    end: int = 0


class Formatting(_StoredModel):
    """The serialised layout nodes, and the checksums of the metadata fields when they were read."""

    layout: list[str]
    checksums: str = ""
    newline: Literal["lf", "crlf", "cr"] = "lf"
    bom: bool = False


class ProjectDialect(_StoredModel):
    """The part of a project's own dialect that affects the Markdown."""

    name: str
    title_prefix: str
    required_keys: list[str] = []


class MarkdownExtension(_StoredModel):
    """Everything in a Markdown record that is in no field."""

    version: Literal[1, 2]
    reader: str = ""  # the revision of the reader, and a checksum of its vocabulary
    dialect: str = ""
    project_dialect: ProjectDialect | None = None
    vocabulary: dict[str, dict[str, list[str]]] = {}  # the project's own words that the record uses
    status_label: dict[Status, str] = {}
    frontmatter: dict[str, Any] = {}
    summaries: dict[str, SummaryReference] = {}
    content: list[UnmappedContent] = []
    formatting: Formatting | None = None
