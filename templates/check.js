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

/** @param {File[]} files @param {(Handle | null | undefined)[]} [handles] @returns {Promise<void>} */
async function choose(files, handles = []) {
  if (!files.length) return;
  const shown = new DataTransfer();
  for (const file of files) shown.items.add(file);
  chooser.files = shown.files;
  chosen = files.map((file, at) => handles[at] ?? { getFile: async () => file });
  pasted.value = "";
  await check();
}

/** @returns {Promise<void>} */
async function check() {
  const body = new FormData();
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
  const text = await fetch("check", { method: "POST", body }).then((response) => response.text(), () => "");
  if (turn !== latest) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  const fresh = page.querySelector("main");
  report.replaceChildren(...(fresh?.childNodes ?? []));
  report.ariaBusy = null;
  document.title = page.title || document.title;
  status.textContent = fresh ? `Checked at ${new Date().toLocaleTimeString()}` : "There was no answer. Try again, or reload the page.";
  button.textContent = "Check again";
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
});
document.addEventListener("paste", (event) => {
  if (event.target === pasted) return;
  pasted.value = event.clipboardData?.getData("text") ?? "";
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
