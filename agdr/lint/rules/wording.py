"""The rules for what the text says: placeholders and vagueness."""

import re
from collections.abc import Iterator
from functools import cache

from agdr_md import BUILT_IN_NAMES, BUILT_IN_REGISTRY, Role, remove_code, split_clauses
from agdr_model.codes import FindingCode
from agdr_model.fields import LIST_FIELDS, METADATA_FIELDS, OPTIONS_POINTER, ContentKind, FieldName
from agdr_model.findings import Finding, create_error, create_warning, format_excerpt

from ..context import RuleContext
from ..registry import Scope, register_rule

_OPENING_BRACKET = re.compile(r"[{<]|\[(?![^\[\]]*\][(\[])")
_BRACKETED = (
    r"(?<![\w/#$=\\@.:-])(?:\{+([^{}\n]{1,300})\}+|<(?P<angled>[^<>\n]{1,300})>"
    r"|\[([^\[\]\n]{1,300})\](?![(\[:]))(?![\w/-])"
)
_PHRASE = r"[^\W_][^=\"{}<>`\\|$]* [^=\"{}<>`\\|$]*"


@cache
def _join_built_in_templates() -> str:
    return "".join(BUILT_IN_REGISTRY.get_dialect(name).template for name in BUILT_IN_NAMES)


def _has_bracket(text: str) -> bool:
    return "[" in text or "{" in text or "<" in text


def iterate_texts(context: RuleContext) -> Iterator[tuple[str, str]]:
    """Yield the pointer and the text of each string field that has an opening bracket."""
    record = context.record
    for field in (*METADATA_FIELDS, FieldName.TITLE, FieldName.Y_STATEMENT, FieldName.DECISION):
        if (text := record.get_field(field)) and _has_bracket(text):
            yield f"/{field}", text
    lists = {f"/{field}": record.get_field(field) for field in LIST_FIELDS}
    for index, option in enumerate(record.options_considered or ()):
        if option.name and _has_bracket(option.name):
            yield f"{OPTIONS_POINTER}/{index}/name", option.name
        lists[f"{OPTIONS_POINTER}/{index}/pros"] = option.pros
        lists[f"{OPTIONS_POINTER}/{index}/cons"] = option.cons
    for pointer, texts in lists.items():
        for index, text in enumerate(texts or ()):
            if _has_bracket(text):
                yield f"{pointer}/{index}", text


def _iterate_candidates(context: RuleContext) -> Iterator[tuple[str, str, int | None]]:
    yield from ((pointer, text, None) for pointer, text in iterate_texts(context))
    for label, value in context.metadata.items():
        if (
            isinstance(value, str)
            and value[:1] in "{<["
            and not value.startswith("[[")
            and not (label in METADATA_FIELDS and context.record.get_field(label))
        ):
            yield f"/{label}", value, context.get_key_line(label)


def _is_placeholder(context: RuleContext, match: re.Match[str]) -> bool:
    """Return whether the bracketed `match` is a whole value, a template's word or in angle brackets."""
    inner_text = match[match.lastindex or 1]
    is_phrase = re.fullmatch(_PHRASE, inner_text)
    is_word = inner_text.replace("-", "").isalpha() and len(inner_text) > 1
    if match[0] == match.string.strip() and (is_phrase or is_word):
        return True
    is_image_path = match.string[match.start() - 2 : match.start()] == "]("
    if (
        context.markdown and match["angled"] and is_phrase and not is_image_path
    ):  # JSON does not tell code from prose
        return True
    words = context.dialect.vocabulary.get_words("placeholders")
    return (
        match[0] in _join_built_in_templates()
        or re.sub(r"^option \w$|^justification.*", "option", inner_text.lower()) in words
    )


@register_rule(Scope.ALL)
def check_placeholders(context: RuleContext) -> Iterator[Finding]:
    markdown = context.markdown
    prose = None
    for pointer, text, line in _iterate_candidates(context):
        if not _OPENING_BRACKET.search(text):
            continue
        for match in re.finditer(_BRACKETED, text):
            if not _is_placeholder(context, match):
                continue
            if markdown:
                prose = prose or " ".join(remove_code(markdown.source.text).replace("\\", "").split())
            if not prose or match[0] in prose:
                yield create_error(
                    FindingCode.PLACEHOLDER,
                    f"the placeholder {format_excerpt(match[0])} is left in",
                    line=line,
                    field=pointer,
                    hint="replace it",
                )
                break
    if markdown and context.record.decision is None:
        placeholders = (
            node
            for node in markdown.nodes
            if node.role is Role.CONTENT and node.name == ContentKind.PLACEHOLDER
        )
        if node := next(placeholders, None):
            yield create_error(
                FindingCode.PLACEHOLDER,
                f"the placeholder {format_excerpt(node.text)} is left in",
                line=markdown.get_line(node),
                field="/decision",
                hint="replace it",
            )


@register_rule(Scope.AGDR)
def check_y_statement_specificity(context: RuleContext) -> Iterator[Finding]:
    vague_words = context.dialect.vocabulary.get_words("vague")
    clauses = split_clauses(context.record.y_statement or "")
    vague_clauses = [
        clause
        for clause, text in clauses.items()
        if (words := text.split())
        and all(all(part in vague_words for part in word.split("-")) for word in words)
    ]
    if len(vague_clauses) > 1 or "accepting" in vague_clauses:
        message = f"these clauses of the Y-statement say nothing specific: {', '.join(vague_clauses)}"
        yield create_warning(
            FindingCode.VAGUE_Y_STATEMENT,
            message,
            field="/yStatement",
            hint="name the system, the need and the cost",
        )
