"""Schema-valid documents whose strings Markdown or YAML could misread."""

from hypothesis import strategies as st
from samples import create_json

PIECES = (
    *(
        "|",
        "\\|",
        "\n",
        "\n\n",
        "\r",
        "\t",
        " ",
        "  ",
        "\n## Decision",
        "# ",
        "---",
        "===",
        "1. ",
        "- ",
        "> ",
    ),
    *("<script>", "</b>", "<!--", "-->", "<br>", "&amp;", "&#10;", "\\", "`", "```", "~~~", "~~", "*", "**"),
    *("_", "__", "[", "]", "![a](b)", "[x] ", "[a]: b", "[^1]", "(", ")", "[a](javascript:b)", ": ", " #"),
    *(", ", "; ", ". ", "'", '"', "Status: x", "Pros: ", "no", "null", "0012", "word", "É", "魚", "😀"),
    *("\x00", "\x1b", "\x1f", "\x85", "\u2028", "\ufeff", "\xa0", "e\u0301", "In the context of"),
)
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=6).map("".join)
filled = texts.filter(bool)
cells = st.lists(filled, min_size=1, max_size=3)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)
documents = st.fixed_dictionaries(
    {
        **dict.fromkeys(("agent", "model", "title", "yStatement", "decision"), filled),
        "status": st.sampled_from(("proposed", "executed", "superseded", "deprecated")),
        "optionsConsidered": st.lists(
            st.fixed_dictionaries({"name": filled, "pros": cells, "cons": cells}), min_size=2, max_size=3
        ),
    },
    optional={
        "specVersion": filled,
        "session": texts,
        "supersedes": st.just("AgDR-00042"),
        **dict.fromkeys(("context", "consequences", "artifacts"), st.lists(texts, max_size=3)),
        "related": st.lists(
            st.fixed_dictionaries(
                dict.fromkeys(("rel", "type", "id"), filled), optional={"href": st.just("urn:a:b")}
            ),
            max_size=2,
        ),
        "extensions": st.dictionaries(texts, values, max_size=2),
    },
).map(lambda fields: create_json(**fields))
