// Sorts and searches the table of students. Without this the page still shows everything.
const table = /** @type {HTMLTableElement} */ (document.getElementById("students"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const body = table.tBodies[0];
const rows = [...body.rows].map((row) => {
  const cells = [...row.cells].map((cell) => (cell.textContent ?? "").trim());
  return { row, cells, words: cells.join(" ").toLowerCase() };
});
const collator = new Intl.Collator(undefined, { numeric: true });

search.hidden = false;
search.addEventListener("input", () => {
  const wanted = search.value.toLowerCase().split(/\s+/);
  for (const { row, words } of rows) row.hidden = !wanted.every((word) => words.includes(word));
});

/** A blank mark sorts below zero. @param {string} text @returns {number} */
const mark = (text) => (text === "" ? -1 : Number(text));

const headings = [...table.querySelectorAll("th")];
for (const [column, heading] of headings.entries()) {
  heading.addEventListener("click", () => {
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = direction > 0 ? "ascending" : "descending";
    /** @type {(one: string, other: string) => number} */
    const compare = heading.hasAttribute("data-marks") ? (one, other) => mark(one) - mark(other) : collator.compare;
    rows.sort((one, other) => direction * compare(one.cells[column], other.cells[column]));
    body.replaceChildren();
    body.append(...rows.map(({ row }) => row));
  });
}
