"""What a metadata key stands for. A key's label is its normalised English form."""

import re
from collections.abc import Mapping
from functools import lru_cache

from agdr_model.fields import FieldName, Section
from agdr_model.relations import PARTIAL_PREFIX, RELATED, SUPERSEDED_BY, SUPERSEDES

from ..dialects.schema import Dialect
from ..vocabulary.vocabulary import Vocabulary

type MetadataValues = Mapping[str, str]  # the present fields from `id` to `supersedes`, by JSON name

STATUS_LABEL = "status"
LINK_LABEL = "status-link"  # of an item that names its own relation, such as "Amends [3. X](0003-x.md)"
ALSO_SUPERSEDES = "also-supersedes"
DATE_LABELS = ("date", "created")
# Of several labels for one field, the earlier wins.
FIELD_BY_LABEL = {
    "id": FieldName.ID,
    "agdr": FieldName.ID,
    "adr": FieldName.ID,
    "timestamp": FieldName.TIMESTAMP,
    "date": FieldName.TIMESTAMP,
    "created": FieldName.TIMESTAMP,
    "agent": FieldName.AGENT,
    "model": FieldName.MODEL,
    "session": FieldName.SESSION,
    "trigger": FieldName.TRIGGER,
    "status": FieldName.STATUS,
}
_SUPERSESSION_BY_LABEL = {
    SUPERSEDES: SUPERSEDES,
    ALSO_SUPERSEDES: SUPERSEDES,
    SUPERSEDED_BY: SUPERSEDED_BY,
    PARTIAL_PREFIX + SUPERSEDES: PARTIAL_PREFIX + SUPERSEDES,
}
_RELATION_BY_LABEL = _SUPERSESSION_BY_LABEL | {
    RELATED: RELATED,
    "related-adrs": RELATED,
    "amends": "amends",
    "amended-by": "amended-by",
    "refines": "refines",
    "refined-by": "refined-by",
}


def normalize_key(key: str) -> str:
    """Return `key` in lower case, hyphenated, and without the ` (2)` that marks a repeated key."""
    return "-".join(re.sub(r" \(\d+\)$", "", key).lower().replace("_", " ").split())


@lru_cache(maxsize=4096)
def get_label(key: str, vocabulary: Vocabulary) -> str:
    label = normalize_key(key)
    if label in FIELD_BY_LABEL:
        return label
    term = vocabulary.get_table("labels").get(label) or vocabulary.get_table("relations").get(label)
    return term.key if term and term.key != "other" else label


def get_relation(label: str, dialect: Dialect) -> str | None:
    return (_RELATION_BY_LABEL if dialect.link_location else _SUPERSESSION_BY_LABEL).get(label)


def is_mapped_key(key: str, dialect: Dialect) -> bool:
    """Return whether the value of `key` sets a field or states links."""
    label = get_label(key, dialect.vocabulary)
    return label in FIELD_BY_LABEL or label == LINK_LABEL or get_relation(label, dialect) is not None


def get_canonical_value(label: str, values: MetadataValues) -> str | None:
    """Return the text that an item with `label` has if the extension does not store it."""
    value = values.get(SUPERSEDES if label == SUPERSEDES else FIELD_BY_LABEL.get(label, ""))
    return value[:10] if value and label in DATE_LABELS else value


def is_title_key(key: str, vocabulary: Vocabulary) -> bool:
    return key == "title" or (
        vocabulary.has_loose_rules and key in vocabulary.get_table("headings", Section.TITLE)
    )
