"""What a paragraph says about the list that follows it."""

import re

from agdr_model.fields import Section

from ..metadata.link_targets import remove_link_targets
from ..syntax.entities import has_keyword_escape
from ..vocabulary.vocabulary import Vocabulary
from .option_labels import get_column_role

_MAX_SENTENCE_LENGTH = 160


def _ends_with_colon(text: str) -> bool:
    return text.rstrip("* \n").endswith((":", "："))


def _get_announcing_sentence(text: str) -> str:
    """Return the last sentence of `text` if it ends with a colon, or else an empty string."""
    if not _ends_with_colon(text) or has_keyword_escape(text):
        return ""
    sentence = re.split(r"[.!?]\s|。", remove_link_targets(text.rstrip()))[-1]
    return sentence if len(sentence) < _MAX_SENTENCE_LENGTH else ""


def _is_options_label(text: str, vocabulary: Vocabulary) -> bool:
    """Return whether `text` is only a name for the options, such as "Alternatives:" or "We considered:"."""
    return (
        text in vocabulary.get_table("headings", Section.OPTIONS)
        or text in vocabulary.get_words("announcements")
        or (text in vocabulary.get_words("option") and _ends_with_colon(text))
    )


def announces_options(text: str, vocabulary: Vocabulary) -> bool:
    """Return whether `text` announces options, as "We considered two alternatives:" does."""
    if _is_options_label(text, vocabulary):
        return True
    sentence = _get_announcing_sentence(text)
    if not sentence or any(vocabulary.get_words("criteria").find_all(sentence)):
        return False
    if sentence in vocabulary.get_words("announcements"):
        return True
    word = next(vocabulary.get_words("options", "option_synonyms").find_all(sentence), None)
    if not word:
        return _announces_compared_subjects(sentence, vocabulary)
    if any(vocabulary.get_words("negation").find_all(sentence[: word.start])):
        return False
    # "These configuration options:" announces something else.
    preceding_words = " ".join(sentence[: word.start].split()[-3:])
    is_short = len(sentence.split()) <= 3 and not sentence[: word.start].strip("* ")
    return (
        is_short
        or any(vocabulary.get_words("lead_ins").find_all(sentence))
        or any(vocabulary.get_words("quantifiers").find_all(preceding_words))
    )


def _announces_compared_subjects(sentence: str, vocabulary: Vocabulary) -> bool:
    """Return whether `sentence` ends like "evaluated three libraries:": a verb, a determiner and a noun."""
    for keys in (("subjects",), ("quantifiers", "determiners"), ("comparisons",)):
        word = vocabulary.get_words(*keys).match_end(sentence.rstrip(":：* "))
        if not word:
            return False
        sentence = sentence[: word.start]
    return True


def announces_more_options(text: str, vocabulary: Vocabulary) -> bool:
    """Return whether `text`, among the options, is like "We also considered:" or "Two further options:"."""
    sentence = _get_announcing_sentence(text)
    return sentence in vocabulary.get_words("announcements") or any(
        vocabulary.get_words("additions").match_end(sentence[: word.start])
        for word in vocabulary.get_words("options").find_all(sentence)
    )


def announces_remarks(text: str, vocabulary: Vocabulary) -> bool:
    """Return whether `text` announces reasons, pros or cons, as "It was rejected because:" does."""
    if _ends_with_colon(text) and get_column_role(text.strip(), vocabulary):
        return True
    return bool(vocabulary.get_words("remark_openers").match_end(text.rstrip(":;* \n")))


def denies_options(text: str, vocabulary: Vocabulary) -> bool:
    """Return whether `text` says that there were no options."""
    opening = " ".join(text.lstrip("*_ ").split()[:4])
    if not vocabulary.get_words("negation", "nothing").match(opening):
        return False
    return opening in vocabulary.get_words("nothing") or any(
        vocabulary.get_words("options", "option", "lead_ins").find_all(opening)
    )
