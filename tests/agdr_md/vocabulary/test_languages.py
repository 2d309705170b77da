import pytest
from samples import read_round_trip, read_text, write_file

import agdr

# The status label and value, the date label and value, and the context, decision and consequences headings.
WORDS_BY_LANGUAGE = {
    "de": ("Status", "Angenommen", "Datum", "3. März 2026", "Kontext", "Entscheidung", "Konsequenzen"),
    "fr": ("Statut", "Accepté", "Date", "3 mars 2026", "Contexte", "Décision", "Conséquences"),
    "es": (
        "Estado",
        "Aceptada",
        "Fecha",
        "3 de marzo de 2026",
        "Contexto",
        "Decisión propuesta",
        "Consecuencias",
    ),
    "pt": ("Status", "Aceito", "Data", "3 de março de 2026", "Contexto", "Decisão", "Consequências"),
    "it": ("Stato", "Accettata", "Data", "3 marzo 2026", "Contesto", "Decisione", "Conseguenze"),
    "nl": ("Status", "Geaccepteerd", "Datum", "3 maart 2026", "Context", "Besluit", "Gevolgen"),
    "pl": ("Status", "Zaakceptowano", "Data", "3 marca 2026", "Kontekst", "Decyzja", "Konsekwencje"),
    "ru": ("Статус", "Принято", "Дата", "3 марта 2026", "Контекст", "Решение", "Последствия"),
    "ja": ("ステータス", "承認済み", "日付", "2026年3月3日", "背景", "決定", "結果"),
    "zh": ("状态", "已接受", "日期", "2026年3月3日", "背景", "决策", "后果"),
    "ko": (
        "상태",
        "승인됨",
        "날짜",
        "2026년 3월 3일",
        "맥락(Context)",
        "결정(Decision)",
        "결과(Consequences)",
    ),
}
TEMPLATE = "# 1. T\n\n- {}: {}\n- {}: {}\n\n## {}\n\nA\n\n## {}\n\nB\n\n## {}\n\nC\n"


@pytest.mark.parametrize("language", WORDS_BY_LANGUAGE)
def test_a_record_is_read_without_a_setting(language):
    value, _ = read_round_trip(TEMPLATE.format(*WORDS_BY_LANGUAGE[language]))
    fields = [value.get(name) for name in ("status", "timestamp", "context", "decision", "consequences")]
    assert fields == ["executed", "2026-03-03T00:00:00Z", ["A"], "B", ["C"]]


@pytest.mark.parametrize("language", WORDS_BY_LANGUAGE)
def test_a_status_change_and_a_new_record_keep_the_language(language):
    words = WORDS_BY_LANGUAGE[language]
    path = write_file("doc/adr/0001-t.md", TEMPLATE.format(*words))
    agdr.set_status(1, "deprecated")
    assert agdr.list_records()[0]["status"] == "deprecated"
    assert "deprecated" not in read_text(path).lower()
    assert f"## {words[4].partition('(')[0]}" in read_text(agdr.new("Next").path)


def test_a_word_that_means_both_directions_does_not_retire_the_successor():
    value, _ = read_round_trip("# 2. T\n\n**Status:** angenommen; ersetzt [0001](0001-a.md)\n")
    assert (value["status"], value["supersedes"]) == ("executed", "AgDR-0001")
