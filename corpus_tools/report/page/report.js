"use strict";

const PAGE_SIZE = 15;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const disputed = document.getElementById("disputed");

function createElement(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

// Matches `word` as a whole word, in scripts that put spaces between words.
function compileWordPattern(word) {
  const escaped = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return new RegExp(UNSPACED_SCRIPT.test(word) ? escaped : `(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, "iu");
}

if (disputed) {
  const [searchInput, fieldSelect, countOutput, list, moreButton] = ["input", "select", "output", "ol", "button"].map((tag) => disputed.querySelector(tag));
  const { fields, documents, items, votes, entries } = JSON.parse(document.getElementById("disputes").textContent);
  let limit = PAGE_SIZE;

  const createRow = ([itemIndex, votesIndex]) => {
    const [[documentIndex, itemId, text], [fieldIndex, values]] = [items[itemIndex], votes[votesIndex]];
    const names = [fields[fieldIndex], documents[documentIndex], itemId].flatMap((name) => [" · ", createElement("bdi", "", name)]);
    const tags = values.flatMap(([value, annotators]) => [
      createElement("span", "tag", createElement("b", "", createElement("bdi", "", value)), " by ", createElement("bdi", "", annotators)),
      " ",
    ]);
    const passage = Object.assign(createElement("p", "passage", text), { dir: "auto" });
    return createElement("li", "", createElement("p", "location", ...names.slice(1)), passage, createElement("p", "", ...tags));
  };

  const showMatches = (newLimit) => {
    limit = newLimit;
    const query = searchInput.value.trim().toLowerCase();
    const patterns = query.split(/\s+/).filter(Boolean).map(compileWordPattern);
    const isMatch = items.map(([documentIndex, itemId, text]) =>
      patterns.every((pattern) => pattern.test(text)) || [itemId, documents[documentIndex]].some((id) => id.toLowerCase() === query));
    const fieldIndex = fieldSelect.selectedIndex - 1;
    const matches = entries.filter(([itemIndex, votesIndex]) => isMatch[itemIndex] && (fieldIndex < 0 || votes[votesIndex][0] === fieldIndex));
    list.replaceChildren(...matches.slice(0, limit).map(createRow));
    countOutput.value = `Showing ${list.children.length.toLocaleString("en")} of ${matches.length.toLocaleString("en")}`;
    moreButton.hidden = matches.length <= limit;
  };

  searchInput.addEventListener("input", () => showMatches(PAGE_SIZE));
  fieldSelect.addEventListener("change", () => showMatches(PAGE_SIZE));
  moreButton.addEventListener("click", () => showMatches(limit * 3));
  disputed.querySelector(".filters").hidden = false;
  showMatches(PAGE_SIZE);
}

// Expand collapsed sections for printing, and collapse them afterwards.
addEventListener("beforeprint", () => {
  const collapsed = document.querySelectorAll("details:not([open])");
  collapsed.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => collapsed.forEach((details) => (details.open = false)), { once: true });
});
