from hypothesis import example, given
from hypothesis import strategies as st

from agdr_md.layout.masks import apply_mask, compute_mask
from agdr_md.syntax.inline import extract_plain_text

TOKENS = [*"`*_[]()\\ \n&;<>{}^%1", "**", "](", "word", "&amp;", "<br>", "[a](b)"]


@given(st.lists(st.sampled_from(TOKENS), max_size=14).map("".join))
@example("`a](b` c")
def test_a_mask_restores_its_source(source):
    text = extract_plain_text(source)
    assert apply_mask(compute_mask(source, text), text) == source
