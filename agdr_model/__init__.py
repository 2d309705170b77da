"""The record model, findings and the comparator. This package imports no other package of the project."""

lazy from .comparison import Difference, compare
lazy from .findings import AgdrError, Finding
lazy from .record import Option, PartialOption, PartialRecord, Record, Related, update_record
lazy from .schemas import json_schema

__all__ = [
    "AgdrError",
    "Difference",
    "Finding",
    "Option",
    "PartialOption",
    "PartialRecord",
    "Record",
    "Related",
    "compare",
    "json_schema",
    "update_record",
]
