"use strict";
// Filters and ranks the overview's rows. RECORD_TEXTS, from search-index.js, is in the order of the rows.

const MAX_EXCERPT_COUNT = 30;
const EXCERPT_RADIUS = 70;
const [form, query, statusFilter, tagFilter, count, list] = ["filters", "query", "status", "tag", "count", "records"]
  .map((id) => document.getElementById(id));

const foldText = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");

const records = [...list.children].map((row, index) => ({
  row,
  text: RECORD_TEXTS[index],
  foldedText: foldText(RECORD_TEXTS[index]),
  foldedTitle: foldText(`${row.querySelector(".name").textContent} ${row.querySelector("a").textContent}`),
  tags: [...row.querySelectorAll(".tag")].map((tag) => tag.textContent),
  excerpt: row.querySelector(".excerpt"),
}));

function parseTerms(text) {
  return [...foldText(text).matchAll(/"([^"]+)"|[^\s"]+/g)].map(
    // Without its ending, a word also finds its other forms.
    (match) => match[1] ?? match[0].replace(/(?<=[a-z]{4})(?:ing|ed|es|e|s)$/, ""),
  );
}

// Returns -1 if a term is absent, or else the number of terms in the title.
function scoreRecord(record, terms) {
  if (statusFilter.value && record.row.dataset.status !== statusFilter.value) return -1;
  if (tagFilter.value && !record.tags.includes(tagFilter.value)) return -1;
  const otherTerms = terms.filter((term) => !record.foldedTitle.includes(term));
  const isFound = (term) => record.foldedText.includes(term) || record.tags.some((tag) => foldText(tag) === term);
  return otherTerms.every(isFound) ? terms.length - otherTerms.length : -1;
}

function containsTerm(word, terms) {
  return terms.some((term) => term.split(" ").some((part) => part && foldText(word).includes(part)));
}

function createMark(text) {
  const mark = document.createElement("mark");
  mark.textContent = text;
  return mark;
}

function showExcerpt(record, terms) {
  const term = terms.find((term) => record.foldedText.includes(term));
  if (!term) return;
  const offset = record.foldedText.indexOf(term);
  const start = Math.max(0, offset - EXCERPT_RADIUS);
  const end = offset + term.length + EXCERPT_RADIUS;
  const words = record.text.slice(start, end).split(/([^\p{L}\p{N}]+)/u);
  // The first and the last word may be cut.
  if (start > 0 && !containsTerm(words[0], terms)) words[0] = "…";
  if (end < record.text.length && !containsTerm(words.at(-1), terms)) words[words.length - 1] = "…";
  record.excerpt.append(...words.map((word) => (containsTerm(word, terms) ? createMark(word) : word)));
}

function updateList() {
  const terms = parseTerms(query.value);
  const hits = records
    .map((record) => ({ record, score: scoreRecord(record, terms) }))
    .filter((hit) => hit.score >= 0)
    .sort((left, right) => right.score - left.score);
  for (const record of records) record.excerpt.replaceChildren();
  for (const { record } of hits.slice(0, MAX_EXCERPT_COUNT)) showExcerpt(record, terms);
  list.replaceChildren(...hits.map((hit) => hit.record.row));
  const total = `${records.length} ${records.length === 1 ? "record" : "records"}`;
  count.textContent = hits.length === records.length ? total : hits.length ? `${hits.length} of ${total}` : "No record matches.";
}

form.hidden = false;
form.addEventListener("input", updateList);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  list.querySelector("a")?.click();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== query) {
    event.preventDefault();
    query.focus();
  }
});
// The browser restores the form when the reader comes back from a record.
window.addEventListener("pageshow", updateList);
