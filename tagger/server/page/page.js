// The page of chaintag serve. Whatever comes from the user or the server is
// put into the page as text, never as markup.

/**
 * @typedef {{name: string, language: string, layers: string[], default_layers: string[]}} Model
 * @typedef {{text: string, model: string, layers: string[], from: string}} Query
 * @typedef {{text: string, start: number, end: number, labels: Record<string, string>}} Token
 * @typedef {{type: string, start: number, end: number, confidence: number}} Entity
 * @typedef {{text: string, sentences: {tokens: Token[]}[], entities: Entity[]}} Tagged
 * @typedef {Token & {sentence: number, token: number}} Word
 * @typedef {{attribute: string, weight: number}} Reason
 * @typedef {{layer: string, label: string, probability: number, runner_up: string,
 *   runner_up_probability: number, reasons: Reason[], context: number}} Explanation
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

const ui = {
  form: find("form", HTMLFormElement),
  text: find("text", HTMLTextAreaElement),
  token: find("token", HTMLInputElement),
  model: find("model", HTMLSelectElement),
  from: find("from", HTMLSelectElement),
  layers: find("layers", HTMLElement),
  file: find("file", HTMLInputElement),
  error: find("error", HTMLElement),
  result: find("result", HTMLElement),
  status: find("status", HTMLElement),
  marked: find("marked", HTMLElement),
  copy: find("copy", HTMLTextAreaElement),
  rows: find("rows", HTMLTableSectionElement),
  more: find("more", HTMLElement),
  why: find("why-heading", HTMLElement),
  reasons: find("reasons", HTMLElement),
};

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {number} probability */
const percent = (probability) => `${Math.floor(100 * probability)}%`;

/** @param {number} n @param {string} one @param {string} many */
const count = (n, one, many) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

// The server

/** @type {Map<string, AbortController>} */
const underWay = new Map();

/**
 * Ask makes a request, and drops any earlier one for the same purpose.
 * @param {string} purpose
 * @param {string} route
 * @param {object} [body]
 */
async function ask(purpose, route, body) {
  underWay.get(purpose)?.abort();
  const controller = new AbortController();
  underWay.set(purpose, controller);
  const response = await fetch(route, {
    method: body ? "POST" : "GET",
    body: JSON.stringify(body),
    headers: ui.token.value ? { Authorization: `Bearer ${ui.token.value.trim()}` } : {},
    signal: controller.signal,
  });
  if (response.status === 401) {
    find("token-label", HTMLElement).hidden = false;
    ui.token.focus();
    throw new Error("This server needs its token. Enter it above.");
  }
  if (!response.ok) {
    const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
    throw new Error(answer.error);
  }
  return response;
}

/** @param {() => Promise<void>} action */
async function attempt(action) {
  ui.error.textContent = "";
  try {
    await action();
  } catch (error) {
    if (error instanceof Error && error.name !== "AbortError") ui.error.textContent = error.message;
  }
}

// The form

/** @type {Model[]} */
let models = [];

async function loadModels() {
  ({ models } = await (await ask("models", "v1/models")).json());
  ui.model.replaceChildren(...models.map((model) => new Option(model.name)));
  offerLayers();
}

function offerLayers() {
  const model = models[ui.model.selectedIndex];
  ui.marked.lang = ui.rows.lang = model.language;
  ui.layers.replaceChildren(...model.layers.map((layer) => {
    const checked = layer !== "feats" && layer !== "xpos" || model.layers.length === 1;
    return make("label", {}, make("input", { type: "checkbox", value: layer, checked }), layer);
  }));
}

/** @param {File} file */
async function open(file) {
  const maxBytes = 64 << 20;
  if (file.size > maxBytes) throw new Error(`${file.name} is too large for this page. Use the command chaintag tag.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()] ?? "utf-8";
  try {
    ui.text.value = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not text in UTF-8 or UTF-16. Save it as that, or paste its text.`);
  }
  ui.from.value = /\.x?html?$/i.test(file.name) ? "html" : /\.(md|markdown)$/i.test(file.name) ? "markdown" : "text";
  await tag();
}

// The result

/** @type {{query: Query, words: Word[]}} */
let shown = { query: { text: "", model: "", layers: [], from: "text" }, words: [] };

async function tag() {
  if (models.length === 0) await loadModels();
  const layers = [...ui.layers.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
  if (layers.length === 0) throw new Error("Choose at least one layer.");
  const query = { text: ui.text.value, model: ui.model.value, layers, from: ui.from.value };
  ui.result.ariaBusy = "true";
  try {
    // Strings in JavaScript count UTF-16.
    show(query, await (await ask("tag", "v1/tag", { ...query, offsets: "utf16" })).json());
  } finally {
    ui.result.ariaBusy = "false";
  }
}

/** @param {Query} query @param {Tagged} tagged */
function show(query, tagged) {
  const words = tagged.sentences.flatMap((s, sentence) => s.tokens.map((t, token) => ({ ...t, sentence, token })));
  shown = { query, words };
  ui.status.textContent = [
    count(tagged.entities.length, "entity", "entities"),
    count(words.length, "word", "words"),
    count(tagged.sentences.length, "sentence", "sentences"),
  ].join(" · ");
  markEntities(tagged);
  const headings = ["word", ...query.layers].map((name) => make("th", { scope: "col" }, name));
  find("columns", HTMLElement).replaceChildren(make("tr", {}, ...headings));
  ui.rows.replaceChildren();
  addRows(0);
  underWay.get("explain")?.abort();
  ui.why.textContent = "Why";
  ui.reasons.replaceChildren(make("p", {}, "Choose a word or an entity to see what gave it its labels."));
  ui.copy.hidden = true;
  ui.result.hidden = false;
}

const hues = new Map([["PER", 265], ["ORG", 55], ["LOC", 155], ["DATE", 205], ["MONEY", 330]]);

/** @param {string} type */
function hueOf(type) {
  const goldenAngle = 137.5; // keeps any number of hues apart
  if (!hues.has(type)) hues.set(type, hues.size * goldenAngle + 50);
  return String(hues.get(type));
}

/** @param {Tagged} tagged */
function markEntities({ text, entities }) {
  const parts = document.createDocumentFragment();
  let done = 0;
  for (const entity of entities) {
    if (entity.start < done) continue; // it overlaps one of another layer
    const choose = () => attempt(() => explain(shown.words.findIndex((word) => word.end > entity.start)));
    const mark = make("mark", { onclick: choose }, text.slice(entity.start, entity.end));
    mark.dataset.label = `${entity.type} ${percent(entity.confidence)}`;
    mark.style.setProperty("--hue", hueOf(entity.type));
    parts.append(text.slice(done, entity.start), mark);
    done = entity.end;
  }
  parts.append(text.slice(done));
  ui.marked.replaceChildren(parts);
}

/**
 * AddRows makes the table reach some way past a word. A whole book at once would stall the browser.
 * @param {number} past
 */
function addRows(past) {
  const end = Math.min(past + 500, shown.words.length);
  for (let i = ui.rows.rows.length; i < end; i++) {
    const word = shown.words[i];
    const cells = shown.query.layers.map((layer) => {
      const label = word.labels[layer];
      if (layer === "feats") return make("td", { className: "feats" }, label.replaceAll("|", " "));
      return make("td", { className: label === "O" ? "blank" : "" }, label);
    });
    const button = make("button", { tabIndex: i === 0 ? 0 : -1 }, word.text);
    const properties = { className: word.token === 0 ? "opens" : "", onclick: () => attempt(() => explain(i)) };
    ui.rows.append(make("tr", properties, make("th", { scope: "row" }, button), ...cells));
  }
  ui.more.hidden = ui.rows.rows.length === shown.words.length;
}

/**
 * FocusWord keeps the table one stop of the Tab key, with the arrows moving within it.
 * @param {number} i
 */
function focusWord(i) {
  addRows(i);
  const button = ui.rows.rows[i]?.querySelector("button");
  if (!button) return;
  ui.rows.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  button.tabIndex = 0;
  button.focus();
}

/** @param {number} i */
async function explain(i) {
  const { text, sentence, token } = shown.words[i];
  focusWord(i);
  ui.rows.querySelector("[aria-current]")?.removeAttribute("aria-current");
  ui.rows.rows[i].ariaCurrent = "true";
  /** @type {{explanations: Explanation[]}} */
  const { explanations } = await (await ask("explain", "v1/explain", { ...shown.query, sentence, token })).json();
  ui.why.textContent = `Why “${text}”`;
  ui.reasons.replaceChildren(...explanations.flatMap(describe));
}

/** @param {Explanation} e */
function describe(e) {
  const heading = make("h3", {}, `${e.layer}: `, make("b", {}, e.label));
  if (e.runner_up === "") {
    heading.append(", the only candidate");
    return [heading];
  }
  heading.append(` ${percent(e.probability)}, over ${e.runner_up} ${percent(e.runner_up_probability)}`);
  const reasons = e.reasons.slice(0, 3);
  const rest = e.reasons.slice(reasons.length);
  if (rest.length > 0) reasons.push({ attribute: `${rest.length} more`, weight: rest.reduce((sum, r) => sum + r.weight, 0) });
  reasons.push({ attribute: "context", weight: e.context });
  const largest = Math.max(...reasons.map((r) => Math.abs(r.weight)), 1);
  return [heading, ...reasons.map(({ attribute, weight }) => {
    const bar = make("span", { className: weight < 0 ? "bar against" : "bar" });
    bar.style.setProperty("--share", String(Math.abs(weight) / largest));
    const signed = (weight < 0 ? "−" : "+") + Math.abs(weight).toFixed(2);
    return make("div", { className: "reason" }, make("span", {}, signed), bar, make("span", {}, attribute));
  })];
}

/** @param {HTMLButtonElement} button */
async function copy(button) {
  const { to } = button.dataset;
  // CoNLL-U and redaction use all the layers that suit them, as the command does.
  const query = to === "documents" ? shown.query : { ...shown.query, layers: [] };
  const text = await (await ask("copy", "v1/tag", { ...query, to })).text();
  try {
    await navigator.clipboard.writeText(text);
    ui.status.textContent = `${button.textContent?.replace("Copy", "Copied")}.`;
  } catch { // a browser keeps the clipboard from a page on another machine without HTTPS
    ui.status.textContent = "Press Ctrl+C to copy the text below.";
    ui.copy.value = text;
    ui.copy.hidden = false;
    ui.copy.focus();
    ui.copy.select();
  }
}

// Events

ui.form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(tag);
});
ui.text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) ui.form.requestSubmit();
});
ui.model.addEventListener("change", offerLayers);
for (const control of [ui.model, ui.from, ui.layers]) control.addEventListener("change", () => attempt(tag));

find("open", HTMLElement).addEventListener("click", () => ui.file.click());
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

ui.more.addEventListener("click", () => focusWord(ui.rows.rows.length));
ui.rows.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const row = event.target instanceof Element && event.target.closest("tr");
  if (!step || !row) return;
  event.preventDefault();
  focusWord(row.sectionRowIndex + step);
});
for (const button of ui.result.querySelectorAll("button")) {
  if (button.dataset.to) button.addEventListener("click", () => attempt(() => copy(button)));
}

attempt(tag);
