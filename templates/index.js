// Sorts and searches the table of students. Without this the page still shows everything.
// The view is kept in the address, so that Back and a reload return to it.
const table = /** @type {HTMLTableElement} */ (document.getElementById("students"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const body = table.tBodies[0];
const headings = [...table.querySelectorAll("th")];
const folds = [...document.querySelectorAll("details")];
const collator = new Intl.Collator(undefined, { numeric: true });
const view = new URLSearchParams(location.hash.slice(1));

/** Letters that are not a plain one with an accent on it. @type {Record<string, string>} */
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
/** @param {string} text @returns {string} */
const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);
/** A blank mark sorts below zero. @param {string} text @returns {number} */
const mark = (text) => (text === "" ? -1 : Number(text));

const rows = [...body.rows].map((row) => {
  const cells = [...row.cells].map((cell) => (cell.textContent ?? "").trim());
  return { row, cells, words: plain(cells.join(" ")) };
});

/** @param {string} name @param {string} value @returns {void} */
function remember(name, value) {
  view.set(name, value);
  history.replaceState(null, "", `#${view}`);
}

/** @returns {void} */
function filter() {
  const wanted = plain(search.value).split(/\s+/);
  for (const { row, words } of rows) row.hidden = !wanted.every((word) => words.includes(word));
}

/** @param {number} order The column, counted from 1, and negative to descend. @returns {void} */
function sort(order) {
  const [column, direction] = [Math.abs(order) - 1, Math.sign(order)];
  if (!headings[column]) return;
  for (const other of headings) other.ariaSort = null;
  headings[column].ariaSort = direction > 0 ? "ascending" : "descending";
  /** @type {(one: string, other: string) => number} */
  const compare = headings[column].hasAttribute("data-marks") ? (one, other) => mark(one) - mark(other) : collator.compare;
  rows.sort((one, other) => direction * compare(one.cells[column], other.cells[column]));
  body.replaceChildren();
  body.append(...rows.map(({ row }) => row));
}

search.hidden = false;
search.addEventListener("input", () => {
  filter();
  remember("search", search.value);
});
for (const [column, heading] of headings.entries()) {
  heading.addEventListener("click", () => {
    const order = (column + 1) * (heading.ariaSort === "ascending" ? -1 : 1);
    sort(order);
    remember("sort", String(order));
  });
}
for (const fold of folds) {
  fold.open = (view.get("open") ?? "").split(" ").includes(fold.id);
  fold.addEventListener("toggle", () => remember("open", folds.flatMap(({ open, id }) => (open ? [id] : [])).join(" ")));
}
search.value = view.get("search") ?? "";
filter();
sort(Number(view.get("sort")));
