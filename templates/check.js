// Checks without leaving the page, and reads the file afresh each time. The form works without this.
const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const chooser = /** @type {HTMLInputElement} */ (form.querySelector("input"));
const pasted = /** @type {HTMLTextAreaElement} */ (form.querySelector("textarea"));
const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const report = /** @type {HTMLElement} */ (document.querySelector("main"));

/** Only a handle can be read again after the file is saved. Edge and Chrome give one.
 * @typedef {{ getFile(): Promise<File> }} Handle
 * @typedef {Window & { showOpenFilePicker?(options: { multiple: boolean }): Promise<Handle[]> }} PickingWindow
 * @typedef {DataTransferItem & { getAsFileSystemHandle?(): Promise<Handle | null> }} DroppedItem */

/** @type {Handle[]} */
let chosen = [];
let latest = 0;
/** What the last report said, so that the next can say what has changed. */
let standing = "";

const SLOW_MS = 15_000;
const GIVE_UP_MS = 180_000;

/** Only for this tab, as the next person at a shared computer must not find it.
 * @param {string} name @param {string} [value] @returns {string} */
function kept(name, value) {
  try {
    const key = `${location.pathname.replace(/check$/, "")} ${name}`;
    if (value !== undefined) sessionStorage.setItem(key, value);
    return sessionStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} html @returns {boolean} Whether it was a page of ours. */
function show(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = page.querySelector("main");
  if (!fresh || !page.getElementById("upload")) return false;
  report.replaceChildren(...fresh.childNodes);
  document.title = page.title;
    standing = report.querySelector("input")?.value ?? standing;
  kept("standing", standing);
  button.textContent = "Check again";
  return true;
}

/** Brings the mark and the first thing to fix into view, and takes a screen reader there. @returns {void} */
function lookAtReport() {
  report.querySelector("h1")?.focus({ preventScroll: true });
  const first = report.querySelector(".fix") ?? report;
  if (first.getBoundingClientRect().top > innerHeight * 0.7) report.scrollIntoView();
}

/** @param {File[]} files @param {(Handle | null | undefined)[]} [handles] @returns {Promise<void>} */
async function choose(files, handles = []) {
  if (!files.length) return;
  const shown = new DataTransfer();
  for (const file of files) shown.items.add(file);
  chooser.files = shown.files;
  chosen = files.map((file, at) => handles[at] ?? { getFile: async () => file });
  await check();
}

/** @returns {Promise<void>} */
async function check() {
  const body = new FormData();
  // A browser may put a file back in the box after a reload.
  if (!chosen.length) chosen = [...(chooser.files ?? [])].map((file) => ({ getFile: async () => file }));
  if (!chosen.length && !pasted.value.trim()) {
    status.textContent = "Choose your file, or paste your code.";
    return;
  }
  body.append("standing", standing);
  try {
    for (const file of await Promise.all(chosen.map((handle) => handle.getFile()))) {
      body.append("file", new Blob([await file.slice(0, 2 ** 20 + 1).arrayBuffer()]), file.name);
    }
    if (!chosen.length) body.append("text", pasted.value);
  } catch {
    status.textContent = "The file has changed, so your browser needs you to choose it again.";
    chooser.value = "";
    chooser.click();
    return;
  }
  const turn = ++latest;
  status.textContent = "Checking…";
  report.ariaBusy = "true";
  const slow = setTimeout(() => {
    if (turn === latest) status.textContent = "The checker is slow to answer. Your code is safe here, so wait or try again.";
  }, SLOW_MS);
  const answer = fetch("check", { method: "POST", body, signal: AbortSignal.timeout(GIVE_UP_MS) });
  const text = await answer.then((response) => response.text()).catch(() => "");
  clearTimeout(slow);
  if (turn !== latest) return;
  report.ariaBusy = null;
  if (!show(text)) {
    status.textContent = "The checker did not answer. Your code is still here, so try again in a minute.";
    return;
  }
  kept("report", "");
  kept("report", text);
  status.textContent = `Checked at ${new Date().toLocaleTimeString()}. ${report.querySelector(".total")?.textContent ?? ""}`;
  lookAtReport();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void check();
});
chooser.addEventListener("change", () => void choose([...(chooser.files ?? [])]));
chooser.addEventListener("click", async (event) => {
  const picking = /** @type {PickingWindow} */ (window);
  if (!picking.showOpenFilePicker || window.top !== window) return;
  event.preventDefault();
  const handles = await picking.showOpenFilePicker({ multiple: true }).catch(() => []);
  await choose(await Promise.all(handles.map((handle) => handle.getFile())), handles);
});
pasted.addEventListener("input", () => {
  chosen = [];
  chooser.value = "";
  kept("code", pasted.value);
});
document.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text") ?? "";
  if (event.target === pasted || !text.trim()) return;
  const isNew = pasted.value.trim() && pasted.value !== text.replaceAll("\r\n", "\n");
  if (isNew && !confirm("Replace the code in the box with what you have just pasted?")) return;
  pasted.value = text;
  pasted.dispatchEvent(new Event("input"));
  pasted.closest("details")?.setAttribute("open", "");
  void check();
});
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("over");
});
document.addEventListener("dragleave", () => form.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  const items = /** @type {DroppedItem[]} */ ([...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file"));
  form.classList.remove("over");
  if (!items.length) return;
  event.preventDefault();
  const files = items.flatMap((item) => item.getAsFile() ?? []);
  await choose(files, await Promise.all(items.map(async (item) => item.getAsFileSystemHandle?.().catch(() => null))));
});

// After a reload, or Back.
standing = report.querySelector("input")?.value ?? kept("standing");
pasted.value ||= kept("code");
if (pasted.value) pasted.closest("details")?.setAttribute("open", "");
if (!report.children.length && show(kept("report"))) status.textContent = "This is your last report.";
