"""Loads the built-in dialects, and combines them with a project's dialects and words."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from agdr_model.fields import Section

from ..vocabulary.vocabulary import READER_REVISION, ProjectWords, Vocabulary, get_vocabulary
from .schema import (
    DATA_DIRECTORY,
    Dialect,
    FieldPart,
    IndexSpec,
    IndexTable,
    MetadataLocation,
    MetadataSpec,
    Workflow,
)

# Of two dialects with equal detection scores, the earlier wins. The first is the default.
BUILT_IN_NAMES = ("agdr", "adr-tools", "nygard", "madr", "quickref", "owned", "lifecycle")
DEFAULT_NAME = BUILT_IN_NAMES[0]


class DialectExtension(NamedTuple):
    """A project's dialect: what differs from the built-in dialect `extends`."""

    name: str
    extends: str
    file_name: str | None = None
    title_prefix: str | None = None
    required_keys: tuple[str, ...] = ()
    transitions: frozendict[str, tuple[str, ...]] | None = None
    template: str = ""


@cache
def _read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA_DIRECTORY / f"{name}.toml").read_text(encoding="utf-8"))


def _build_metadata_spec(values: Mapping[str, Any]) -> MetadataSpec:
    spec = MetadataSpec(**values)
    return spec._replace(location=MetadataLocation(spec.location))


@cache
def _load_built_in(name: str, vocabulary: Vocabulary) -> Dialect:
    defaults = _read_data("defaults")
    values = defaults | _read_data(name)
    index = defaults["index"] | values["index"]
    converted_values: dict[str, Any] = {
        "metadata": tuple(map(_build_metadata_spec, values["metadata"])),
        "default_metadata_location": MetadataLocation(values["default_metadata_location"]),
        "link_location": MetadataLocation(values["link_location"]) if values["link_location"] else None,
        "headings": frozendict({Section(key): heading for key, heading in values["headings"].items()}),
        "parts": tuple(FieldPart(**part | {"section": Section(part["section"])}) for part in values["parts"]),
        "transitions": frozendict(values["transitions"]),
        "index": IndexSpec(**index | {"tables": tuple(IndexTable(**table) for table in index["tables"])}),
        "workflow": Workflow(**values["workflow"]),
    }
    return Dialect(name=name, base_name=name, vocabulary=vocabulary, **values | converted_values)


@cache
def _extend_dialect(extension: DialectExtension, vocabulary: Vocabulary) -> Dialect:
    base = _load_built_in(extension.extends, vocabulary)
    return replace(
        base,
        name=extension.name,
        file_name=extension.file_name or base.file_name,
        title_prefix=base.title_prefix if extension.title_prefix is None else extension.title_prefix,
        metadata=_add_required_keys(base, extension.required_keys),
        transitions=extension.transitions or base.transitions,
        custom_template=extension.template,
        workflow=base.workflow._replace(
            enforces_file_names=base.workflow.enforces_file_names or bool(extension.file_name),
            enforces_statuses=base.workflow.enforces_statuses or bool(extension.transitions),
        ),
    )


def _add_required_keys(base: Dialect, keys: Sequence[str]) -> tuple[MetadataSpec, ...]:
    specs = list(base.metadata)
    for key in keys:
        indexes = [index for index, spec in enumerate(specs) if spec.key.lower() == key.lower()]
        if indexes:
            specs[indexes[0]] = specs[indexes[0]]._replace(required=True)
        else:
            placeholder = "{{" + key + "}}"
            specs.append(
                MetadataSpec(key, base.default_metadata_location, required=True, initial_value=placeholder)
            )
    return tuple(specs)


class DialectRegistry(NamedTuple):
    """The dialects of one project, all with the same vocabulary. It is hashable and can be pickled."""

    project_words: ProjectWords = frozendict()
    extensions: tuple[DialectExtension, ...] = ()
    revision: int = READER_REVISION

    @property
    def vocabulary(self) -> Vocabulary:
        return get_vocabulary(self.revision, self.project_words)

    @property
    def names(self) -> list[str]:
        return [*BUILT_IN_NAMES, *(extension.name for extension in self.extensions)]

    def get_dialect(self, name: str = DEFAULT_NAME) -> Dialect:
        """Return the dialect `name`, which must be one of `names`."""
        for extension in self.extensions:
            if extension.name == name:
                return _extend_dialect(extension, self.vocabulary)
        return _load_built_in(name, self.vocabulary)

    def get_specialised_dialect(self, base_name: str) -> Dialect:
        """Return the project's dialect if exactly one extends `base_name`, or else the built-in one."""
        names = [extension.name for extension in self.extensions if extension.extends == base_name]
        return self.get_dialect(names[0] if len(names) == 1 else base_name)


BUILT_IN_REGISTRY = DialectRegistry()


@cache
def replace_vocabulary(dialect: Dialect, vocabulary: Vocabulary) -> Dialect:
    return dialect if dialect.vocabulary is vocabulary else replace(dialect, vocabulary=vocabulary)
