// The page of chaintag serve: its form, and what each control does.

import { ask, listModels } from "./api.js";
import { attempt, checkboxes, find, make } from "./dom.js";
import { layerName } from "./names.js";
import { showRedacted } from "./redacted.js";
import { Result } from "./result.js";
import { currentText, maxInBox, openFile, typed } from "./source.js";

const ui = {
  form: find("form", HTMLFormElement),
  text: find("text", HTMLTextAreaElement),
  model: find("model", HTMLSelectElement),
  from: find("from", HTMLSelectElement),
  layers: find("layers"),
  file: find("file", HTMLInputElement),
  result: find("result"),
  status: find("status"),
  redacting: find("redacting", HTMLInputElement),
  copy: find("copy", HTMLTextAreaElement),
};

// The form outlasts Back and Reload. A browser cannot restore controls that a script has made.

/** @type {{text?: string, from?: string, model?: string, off?: string[]}} */
const saved = history.state ?? {};
const layersOff = new Set(saved.off ?? ["xpos", "feats"]);
ui.text.value = saved.text ?? ui.text.value;
ui.from.value = saved.from ?? ui.from.value;

const save = () => history.replaceState({ ...typed(), model: ui.model.value || saved.model, off: [...layersOff] }, "");

/** @type {import("./api.js").Model[]} */
let models = [];

const model = () => models[ui.model.selectedIndex];

async function loadModels() {
  if (models.length > 0) return;
  models = await listModels();
  ui.model.replaceChildren(...models.map(({ name }) => new Option(name, name, false, name === saved.model)));
  offerLayers();
}

function offerLayers() {
  const { layers } = model();
  if (layers.every((layer) => layersOff.has(layer))) layersOff.clear();
  checkboxes(ui.layers, layers, layersOff, (layer) => layerName(layer) === layer ? [layer] : [`${layerName(layer)} `, make("small", {}, layer)]);
}

/** @returns {import("./api.js").Query} */
function currentQuery() {
  const layers = model().layers.filter((layer) => !layersOff.has(layer));
  if (layers.length === 0) throw new Error("Choose at least one layer.");
  return { text: currentText(), model: ui.model.value, layers, from: ui.from.value };
}

/** @type {Result | undefined} */
let shown;

const markStale = () => ui.result.classList.add("stale");

/** Refresh brings the result up to date with the form. */
async function refresh() {
  markStale();
  await loadModels();
  save();
  const query = currentQuery();
  const asked = model();
  // Strings in JavaScript count UTF-16.
  const tagged = JSON.parse(await ask("tag", "v1/tag", { ...query, offsets: "utf16", omit: ["text"] }));
  const detected = models.findLast(({ language }) => language === tagged.language && language !== asked.language);
  shown = new Result(query, detected ?? asked, tagged);
  ui.result.hidden = false;
  ui.result.classList.toggle("stale", query.text !== currentText());
  ui.status.textContent = shown.summary();
  ui.copy.hidden = true;
  shown.show();
  await refreshRedacted();
}

async function refreshRedacted() {
  if (shown && ui.redacting.checked) await showRedacted(shown.query);
}

/** @param {string} to */
async function textToCopy(to) {
  const query = currentQuery();
  if (to === "redacted") {
    ui.redacting.checked = true;
    return showRedacted(query);
  }
  if (to === "conllu") query.layers = model().layers.filter((layer) => query.layers.includes(layer) || ["upos", "xpos", "feats", "lemma"].includes(layer));
  return ask("copy", "v1/tag", { ...query, to });
}

/** @param {HTMLButtonElement} button */
async function copy({ value, textContent }) {
  if (ui.result.classList.contains("stale")) await refresh();
  const text = await textToCopy(value);
  try {
    await navigator.clipboard.writeText(text);
    ui.status.textContent = `${textContent?.replace("Copy", "Copied")}.`;
  } catch { // a browser keeps the clipboard from a page on another machine without HTTPS
    offerToCopy(text, `${value}.txt`);
  }
}

/** @param {string} text @param {string} name */
function offerToCopy(text, name) {
  if (text.length > maxInBox) {
    make("a", { href: URL.createObjectURL(new Blob([text])), download: name }).click();
    ui.status.textContent = `It could not be copied, so it is saved as ${name}.`;
    return;
  }
  ui.status.textContent = "Press Ctrl+C to copy the text below.";
  ui.copy.value = text;
  ui.copy.hidden = false;
  ui.copy.focus();
  ui.copy.select();
}

/** @param {File} file */
async function open(file) {
  await loadModels();
  await openFile(file);
  await refresh();
}

ui.form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(refresh);
});
ui.text.addEventListener("input", markStale);
ui.text.addEventListener("change", save);
ui.text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) ui.form.requestSubmit();
});
ui.model.addEventListener("change", offerLayers);
for (const control of [ui.model, ui.from, ui.layers]) control.addEventListener("change", () => attempt(refresh));
for (const id of ["views", "options"]) find(id).addEventListener("change", () => attempt(ui.result.classList.contains("stale") ? refresh : refreshRedacted));
for (const button of find("copiers").querySelectorAll("button")) button.addEventListener("click", () => attempt(() => copy(button)));

find("open").addEventListener("click", () => ui.file.click());
ui.file.addEventListener("change", () => {
  const file = ui.file.files?.[0];
  if (file) attempt(() => open(file));
  ui.file.value = ""; // so that the same file can be chosen again
});
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  attempt(() => open(file));
});

attempt(refresh);
