"""The rules for file names."""

import re
from collections.abc import Iterator

from agdr_model.codes import FindingCode
from agdr_model.findings import Finding, create_error
from agdr_model.identifiers import MAX_SLUG_LENGTH, create_slug, get_record_name, get_stem

from ..context import RuleContext
from ..hints import UNSAFE_FIX_HINT
from ..registry import Scope, register_rule


def _is_slug(text: str) -> bool:
    if text.isascii():
        return text == create_slug(text, len(text))
    return text == text.lower() and not re.search(r"[\s_]", text)


@register_rule(Scope.ALL)
def check_file_name(context: RuleContext) -> Iterator[Finding]:
    dialect, name, record_id = context.dialect, context.source.file_name, context.record.id
    if not context.source.has_own_file or not dialect.workflow.enforces_file_names:
        return
    if context.markdown:
        if (
            not name.id
            or not _is_slug(name.slug)
            or get_record_name(context.path) != get_stem(dialect.format_file_name(name.id, name.slug))
        ):
            form = dialect.file_name.format(digits="NNNN", number="N", slug="lowercase-slug")
            yield create_error(
                FindingCode.FILE_NAME,
                f"the file name should have the form {form}",
                line=1,
                hint=UNSAFE_FIX_HINT,
            )
        if len(name.slug) > MAX_SLUG_LENGTH and dialect.workflow.has_short_slugs:
            yield create_error(
                FindingCode.SLUG_LENGTH,
                f"the slug has {len(name.slug)} characters; the limit is {MAX_SLUG_LENGTH}",
                line=1,
                hint=UNSAFE_FIX_HINT,
            )
    if name.id and record_id and name.id != record_id:
        yield create_error(
            FindingCode.ID_MISMATCH, f"the id is {record_id}, and the file name says {name.id}", field="/id"
        )
