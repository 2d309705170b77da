"""Character references."""

lazy from html.entities import html5

ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
BREAK_TAG = r"<[bB][rR] ?/?>"


def decode_entity(entity: str) -> str:
    """Return the character that `entity` names, or `entity` itself if it names none."""
    if entity[1] != "#":
        return html5.get(entity[1:], entity)
    code_point = int(entity[3:-1], 16) if entity[2] in "xX" else int(entity[2:-1])
    is_valid = 0 < code_point <= 0x10FFFF and not 0xD800 <= code_point < 0xE000
    return chr(code_point) if is_valid else "\ufffd"


def encode_entities(text: str) -> str:
    return "".join([f"&#{ord(character)};" for character in text])


def has_keyword_escape(markdown: str) -> bool:
    """Return whether `markdown` has a numeric entity, with which the writer stops a keyword rule."""
    return "&#" in markdown
