"""`PartialRecord`, which every reader yields, and its strict form `Record`."""

import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    ValidationError,
    WithJsonSchema,
)
from pydantic.alias_generators import to_camel

from .codes import FindingCode
from .fields import (
    ATTRIBUTE_NAMES,
    EXTENSION_KEY,
    MEDIA_TYPE,
    MIN_OPTION_COUNT,
    SPEC_VERSION,
    Status,
    Trigger,
)
from .findings import AgdrError, create_exception, format_excerpt
from .json_values import find_invalid_values
from .validation import explain_validation_error
from .validators import is_uri, parse_rfc3339


def _create_format_validator(is_valid: Callable[[str], object], expected: str) -> AfterValidator:
    def validate_format(text: str) -> str:
        if not is_valid(text):
            raise ValueError(f"should be {expected}")
        return text

    return AfterValidator(validate_format)


MediaType = Literal["application/vnd.agdr+json"]
Text = Annotated[str, Field(min_length=1)]
RecordId = Annotated[str, Field(pattern="^AgDR-[0-9]{4,}$")]
Timestamp = Annotated[
    str,
    _create_format_validator(parse_rfc3339, "a date and time with a zone, such as 2026-01-30T18:45:00Z"),
    WithJsonSchema({"type": "string", "format": "date-time"}),
]
Uri = Annotated[
    str,
    _create_format_validator(is_uri, "an absolute URI"),
    WithJsonSchema({"type": "string", "format": "uri"}),
]
# An absent field is None in Python and omitted in JSON, where the schema rejects `null`.
_NOT_NULL = GetPydanticSchema(lambda source, handler: handler(source)["schema"])
_OMITTED = Field(exclude_if=lambda value: value is None)


def _remove_null_defaults(schema: dict[str, Any]) -> None:
    for property_schema in schema["properties"].values():
        property_schema.pop("default", None)


class _StrictModel(BaseModel):
    """Validation follows the JSON Schema exactly. The constructor also takes attribute names and None."""

    model_config = ConfigDict(
        strict=True,
        extra="forbid",
        alias_generator=to_camel,
        serialize_by_alias=True,
        # The CLI defers all imports, and saves time by this too. FastAPI warns about a deferred model.
        defer_build=sys.get_lazy_imports() == "all",
        json_schema_extra=_remove_null_defaults,
    )

    if not TYPE_CHECKING:  # type checkers derive the constructor's signature from the fields

        def __init__(self, /, **values: Any) -> None:
            fields = type(self).model_fields
            data = {"mediaType": MEDIA_TYPE, "specVersion": SPEC_VERSION} if "media_type" in fields else {}
            for name, value in values.items():
                if value is not None or ATTRIBUTE_NAMES.get(name, name) not in fields:
                    data[fields[name].alias if name in fields else name] = value
            super().__init__(**data)

        # Without this marker, `model_validate` would pass JSON input through the lenient constructor.
        __init__.__pydantic_base_init__ = True

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Return an unvalidated copy. Raise `AgdrError` if a key of `update` names no field."""
        changes = {ATTRIBUTE_NAMES.get(name, name): value for name, value in (update or {}).items()}
        fields = type(self).model_fields
        for name in changes.keys() - fields.keys():
            message = f"{type(self).__name__} has no field {format_excerpt(name)}"
            hint = f"the fields are {', '.join(fields)}"
            raise create_exception(FindingCode.INVALID_FIELD, message, hint=hint)
        return super().model_copy(update=changes, deep=deep)


class PartialOption(_StrictModel):
    """An option whose name, pros or cons may be absent."""

    name: Annotated[Text | None, _NOT_NULL, _OMITTED] = None
    pros: Annotated[list[Text] | None, _NOT_NULL, _OMITTED] = None
    cons: Annotated[list[Text] | None, _NOT_NULL, _OMITTED] = None


class Option(PartialOption):
    """One of the options that were weighed."""

    name: Text
    pros: list[Text] = Field(min_length=1)
    cons: list[Text] = Field(min_length=1)


class Related(_StrictModel):
    """A link to another record or resource."""

    rel: Text
    type: Text
    id: Text
    href: Annotated[Uri | None, _NOT_NULL, _OMITTED] = None


class PartialRecord(_StrictModel):
    """A decision record in which any field may be absent. Present values have `Record`'s constraints."""

    media_type: MediaType = MEDIA_TYPE
    spec_version: Text = SPEC_VERSION
    id: Annotated[RecordId | None, _NOT_NULL, _OMITTED] = None
    timestamp: Annotated[Timestamp | None, _NOT_NULL, _OMITTED] = None
    agent: Annotated[Text | None, _NOT_NULL, _OMITTED] = None
    model: Annotated[Text | None, _NOT_NULL, _OMITTED] = None
    session: Annotated[str | None, _NOT_NULL, _OMITTED] = None
    trigger: Annotated[Trigger | None, _NOT_NULL, _OMITTED] = None
    status: Annotated[Status | None, _NOT_NULL, _OMITTED] = None
    supersedes: Annotated[RecordId | None, _NOT_NULL, _OMITTED] = None
    title: Annotated[Text | None, _NOT_NULL, _OMITTED] = None
    y_statement: Annotated[Text | None, _NOT_NULL, _OMITTED] = None
    context: Annotated[list[str] | None, _NOT_NULL, _OMITTED] = None
    options_considered: Annotated[list[PartialOption] | None, _NOT_NULL, _OMITTED] = None
    decision: Annotated[Text | None, _NOT_NULL, _OMITTED] = None
    consequences: Annotated[list[str] | None, _NOT_NULL, _OMITTED] = None
    artifacts: Annotated[list[str] | None, _NOT_NULL, _OMITTED] = None
    related: Annotated[list[Related] | None, _NOT_NULL, _OMITTED] = None
    extensions: Annotated[dict[str, Any] | None, _NOT_NULL, _OMITTED] = None

    @property
    def metadata(self) -> Mapping[str, Any]:
        """The record's other keys, as the `frontmatter` of the `agdr.markdown` extension has them."""
        return frozendict(self._get_extension_object("frontmatter"))

    @property
    def status_label(self) -> str | None:
        """The status as the source spells it, or the stated text if that maps to no status."""
        if self.status is None:
            stated_status = self.metadata.get("status")
            return stated_status if isinstance(stated_status, str) else None
        labels: dict[str, str] = self._get_extension_object("statusLabel")
        return labels.get(self.status, self.status)

    def _get_extension_object(self, key: str) -> dict[str, Any]:
        """Return the object under `key` in the extension, which the schema does not constrain."""
        extension = (self.extensions or {}).get(EXTENSION_KEY)
        value = extension.get(key) if isinstance(extension, dict) else None
        return value if isinstance(value, dict) else {}

    def get_field(self, json_name: str) -> Any:
        """Return the value of the field named `json_name`, or None if it is absent."""
        return getattr(self, ATTRIBUTE_NAMES[json_name])


class Record(PartialRecord):
    """An Agent Decision Record. Its strings are plain text, not Markdown."""

    # `default=...` makes a field required in JSON, while type checkers let the constructor supply it.
    media_type: MediaType = Field(default=...)
    spec_version: Text = Field(default=...)
    id: RecordId
    timestamp: Timestamp
    agent: Text
    model: Text
    trigger: Trigger
    status: Status
    title: Text
    y_statement: Text
    options_considered: list[Option] = Field(min_length=MIN_OPTION_COUNT)  # type: ignore[assignment]
    decision: Text


def validate_record[RecordT: PartialRecord](model: type[RecordT], fields: Mapping[str, Any]) -> RecordT:
    """Return `fields`, keyed by JSON name, as a `model`. Raise `AgdrError` with every invalid value."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise AgdrError(explain_validation_error(error)) from None


def dump_fields(record: PartialRecord) -> dict[str, Any]:
    """Return the JSON value of `record`, including values that were assigned without validation."""
    return record.model_dump(warnings=False)


def convert_to_strict(record: PartialRecord) -> Record:
    return validate_record(Record, dump_fields(record))


def revalidate_record(record: PartialRecord) -> PartialRecord:
    """Return a validated copy of `record`, whose attributes a caller may have assigned."""
    fields = dump_fields(record)
    if errors := list(find_invalid_values(fields)):
        raise AgdrError(errors)
    return validate_record(Record if isinstance(record, Record) else PartialRecord, fields)


def update_record[RecordT: PartialRecord](record: RecordT, /, **changes: Any) -> RecordT:
    """Return a validated copy of `record` with `changes`; None removes a field.

    Raise `AgdrError` for an unknown name or an invalid value.
    """
    return validate_record(type(record), dump_fields(record.model_copy(update=changes)))
