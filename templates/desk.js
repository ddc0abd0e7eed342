// Saves each ruling at once, and shows the page again as it then is. What is typed and not yet saved outlasts that.
/** @typedef {{ student: string, about: string, value: string, words: string }} Entry
 * @typedef {{ file: string, remove: Entry[], add: Entry[] }} Change
 * @typedef {{ student: string, version: string, rows: { file: string, subject: string, entry: Entry }[] }} Facts
 * @typedef {HTMLInputElement | HTMLSelectElement} Field */

const root = document.querySelector("nav")?.dataset.root ?? "";
const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const undo = /** @type {HTMLButtonElement} */ (document.getElementById("undo"));
/** @type {Facts} */
const facts = JSON.parse(document.querySelector("main")?.dataset.facts ?? '{ "student": "", "version": "", "rows": [] }');
/** A student may have any number of these. A new row of another kind takes the old one's place. */
const REPEATABLE = ["bonus", "deduction", "comment", "settled"];
let isSaving = false;

/** @template T @param {string} name @param {T} otherwise @returns {T} */
const recall = (name, otherwise) => JSON.parse(sessionStorage.getItem(root + name) ?? "null") ?? otherwise;
/** @param {string} name @param {unknown} value @returns {void} */
const keep = (name, value) => sessionStorage.setItem(root + name, JSON.stringify(value ?? null));
/** @returns {Change[]} */
const history = () => recall("history", []);
/** @param {HTMLFormElement} form @returns {string} */
const draftOf = (form) => `draft ${location.pathname} ${form.id}`;
/** @param {HTMLFormElement} form @param {string} name @returns {Field | null} */
const field = (form, name) => /** @type {Field | null} */ (form.elements.namedItem(name));
/** @param {string} key @returns {HTMLElement | null} */
const keyed = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** @param {string} words @param {boolean} [isBad] @returns {void} */
function say(words, isBad = false) {
  status.textContent = words;
  status.className = isBad ? "bad" : "good";
}

/** @param {Change} change @param {Change[]} undoable Those that can be undone afterwards. @returns {Promise<boolean>} */
async function send(change, undoable) {
  if (isSaving) return false;
  isSaving = true;
  say("Saving…");
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(change) };
  const response = await fetch(`${root}change`, options).catch(() => null);
  const words = (await response?.text()) ?? "The desk did not answer. Check that roadtest review is still running, and reload.";
  isSaving = Boolean(response?.ok);
  say(words, !response?.ok);
  if (response?.ok) {
    keep("history", undoable.slice(-100));
    keep("said", words);
    keep(`place ${location.pathname}`, document.querySelector(".source")?.scrollTop);
  }
  return Boolean(response?.ok);
}

/** @param {HTMLFormElement} form @returns {Change} */
function changeOf(form) {
  const file = form.dataset.file ?? "";
  const text = (/** @type {string} */ name) => field(form, name)?.value.trim() ?? "";
  const criteria = [...form.querySelectorAll("div")].flatMap((row) => row.dataset.criterion ?? []);
  const value = text("line") ? `line ${text("line")}${facts.version}` : text("value");
  /** @type {string[]} */
  const students = form.dataset.students ? JSON.parse(form.dataset.students) : [facts.student];
  const wanted = criteria.length
    ? criteria.map((about) => ({ student: facts.student, about, value: text(`value ${about}`), words: text(`words ${about}`) || (form.dataset.reason ?? "") }))
    : students.map((student) => ({ student, about: text("about"), value, words: text("words") }));
  const replaced = facts.rows.filter((row) => row.file === file && !REPEATABLE.includes(row.subject) && wanted.some(({ about }) => about === row.subject));
  return { file, remove: replaced.map((row) => row.entry), add: wanted.filter((entry) => entry.value || !criteria.length) };
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const change = changeOf(form);
  if (!(await send(change, [...history(), change]))) return;
  keep(draftOf(form), null);
  form.reset();
  const next = keyed(event.submitter?.dataset.then ?? "none");
  if (next) next.click();
  else location.reload();
});

undo.addEventListener("click", async () => {
  const last = history().at(-1);
  if (!last) return;
  if (await send({ file: last.file, remove: last.add, add: last.remove }, history().slice(0, -1))) location.reload();
});

document.addEventListener("click", async (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const row = facts.rows[Number(target.dataset.remove)];
  const line = target.closest("#code .source > span");
  const partner = document.getElementById(target.dataset.to ?? "");
  const comment = document.forms.namedItem("comment");
  if (row) {
    const change = { file: row.file, remove: [row.entry], add: [] };
    if (await send(change, [...history(), change])) location.reload();
  } else if (partner || (line && comment && getSelection()?.isCollapsed)) {
    document.querySelector(".chosen")?.classList.remove("chosen");
    (partner ?? line)?.classList.add("chosen");
    partner?.scrollIntoView({ block: "nearest" });
    const number = comment && field(comment, "line");
    if (number && line) number.value = line.id.slice(1);
    if (comment) field(comment, "words")?.focus();
  }
});

document.addEventListener("input", (event) => {
  const { form } = /** @type {Field} */ (event.target);
  if (!form?.id) return;
  keep(draftOf(form), [...new FormData(form)]);
  const hint = form.querySelector("select")?.selectedOptions[0]?.dataset.hint;
  if (hint) field(form, "value")?.setAttribute("placeholder", hint);
});

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape") target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, select")) return;
  /** @type {HTMLElement | null} */
  const found = event.key === "m" ? document.querySelector(".hand input") : keyed(event.key);
  if (!found) return;
  event.preventDefault();
  if (found.matches("input, select")) found.focus();
  else found.click();
});

for (const form of document.forms) {
  /** @type {[string, string][]} */
  const draft = form.id ? recall(draftOf(form), []) : [];
  for (const [name, value] of draft) {
    const own = field(form, name);
    if (own && own.type !== "hidden") own.value = value;
  }
}
undo.disabled = !history().length;
undo.title = history().map(({ add, remove }) => [...add, ...remove].slice(0, 1).map(({ student, about }) => `${about} for ${student}`)).at(-1)?.join() ?? "";
say(recall("said", ""));
keep("said", null);
const place = recall(`place ${location.pathname}`, 0);
if (place) document.querySelector(".source")?.scrollTo(0, place);
keep(`place ${location.pathname}`, null);
