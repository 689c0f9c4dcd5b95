// A tagged document: its text with the entities marked, and its table of words.

import { attempt, count, find, LazyList, make, percent } from "./dom.js";
import { labelName, layerName, paint, typeName } from "./names.js";
import { clearWhy, showWhy } from "./why.js";

/**
 * @typedef {{text: string, start: number, end: number, labels: Record<string, string>, joined?: boolean}} Token
 * @typedef {{start: number, new_paragraph?: boolean, tokens: Token[]}} Sentence
 * @typedef {{text: string, type: string, layer: string, start: number, end: number, confidence: number, name?: string, value?: string}} Entity
 * @typedef {{sentences: Sentence[], entities: Entity[]}} Tagged
 * @typedef {Token & {sentence: number, token: number, entity?: Entity}} Word
 * @typedef {{first: number, end: number, words: number}} Block a run of sentences
 */

const table = find("table", HTMLTableElement);
const markedText = new LazyList(find("marked"), find("marked"), "div");
const rows = new LazyList(find("rows"), table, "tbody");

/** A Result is what the page shows of one answer. */
export class Result {
  /** @param {import("./api.js").Query} query @param {import("./api.js").Model} model that answered @param {Tagged} tagged */
  constructor(query, model, tagged) {
    this.query = query;
    this.model = model;
    this.sentences = tagged.sentences;
    this.blocks = inBlocks(tagged.sentences);
    let done = 0;
    this.entities = tagged.entities.filter((entity) => { // without those that overlap one of another layer
      if (entity.start < done) return false;
      done = entity.end;
      return true;
    });
    /** @type {Word | undefined} */
    this.chosen = undefined;
  }

  show() {
    find("marked").lang = table.lang = this.model.language;
    const headings = this.query.layers.map((layer) => make("th", { scope: "col", className: layer, title: layer }, layerName(layer)));
    table.createTHead().replaceChildren(make("tr", {}, make("th", { scope: "col" }, "word"), ...headings));
    markedText.show(this.blocks.map((block) => ({ height: 3 * block.words, content: () => this.#text(block) })));
    rows.show(this.blocks.map((block, b) => ({ height: 28 * block.words, content: () => this.#words(block).map((word, i) => this.#row(word, b, i)) })));
    clearWhy();
  }

  summary() {
    const sizes = [count(this.blocks.reduce((sum, block) => sum + block.words, 0), "word"), count(this.sentences.length, "sentence")];
    const finders = Object.keys(this.model.types);
    if (this.query.layers.some((layer) => finders.includes(layer))) sizes.unshift(count(this.entities.length, "entity", "entities"));
    else sizes.push(finders.length > 0 ? "entities were not looked for" : "this model does not look for entities");
    if (this.model.name !== this.query.model) sizes.push(`tagged by the model ${this.model.name}`);
    return sizes.join(" · ");
  }

  /** @param {Block} block @returns {Word[]} */
  #words({ first, end }) {
    let e = this.entities.findIndex((entity) => entity.end > this.sentences[first].start);
    return this.sentences.slice(first, end).flatMap(({ tokens }, s) => tokens.map((word, token) => {
      while (this.entities[e]?.end <= word.start) e++;
      return { ...word, sentence: first + s, token, entity: this.entities[e]?.start <= word.start ? this.entities[e] : undefined };
    }));
  }

  /** @param {Block} block */
  #text(block) {
    const words = this.#words(block);
    const paragraph = make("p", { dir: "auto" });
    /** @type {HTMLElement} */
    let parent = paragraph;
    words.forEach((word, i) => {
      const before = words[i - 1];
      if (word.start === before?.start) return; // both are in one contraction
      if (word.entity !== before?.entity) parent = paragraph;
      if (before) parent.append(this.#gap(before, word));
      if (word.entity && parent === paragraph) parent = paragraph.appendChild(this.#mark(word.entity, () => this.#choose(word, this.blocks.indexOf(block), i)));
      const source = this.query.text.slice(word.start, word.end);
      parent.append(this.query.from === "text" || /^[\p{L}\p{M}]+$/u.test(source) ? source : word.text);
    });
    return [paragraph];
  }

  /** Gap returns what a reader sees between two words. @param {Word} before @param {Word} word */
  #gap(before, word) {
    const source = this.query.text.slice(before.end, word.start);
    if (this.query.from === "text") return source;
    if (word.token === 0 && this.sentences[word.sentence].new_paragraph) return "\n";
    if (/<br\b/i.test(source)) return "\n";
    const areWords = /[\p{sc=Latin}\d]$/u.test(before.text) && /^[\p{sc=Latin}\d]/u.test(word.text) && !word.joined;
    return source && areWords || /\s|&nbsp;/.test(source.replace(/<[^<>]*>/g, "")) ? " " : "";
  }

  /** @param {Entity} entity @param {() => void} onclick */
  #mark(entity, onclick) {
    const title = [typeName(entity.type), entity.value ?? entity.name].filter(Boolean).join(": ");
    const mark = make("mark", { title, onclick });
    mark.dataset.label = `${entity.type} ${percent(entity.confidence)}`;
    paint(mark, entity.type, Object.values(this.model.types).flat());
    return mark;
  }

  /** The table is one stop of the Tab key, and the arrows move within it. @param {Word} word @param {number} b @param {number} i */
  #row(word, b, i) {
    const cells = this.query.layers.map((layer) => {
      const label = word.labels[layer] ?? "";
      const title = labelName(layer, label, layer in this.model.types) || label;
      return make("td", { className: label === "O" ? "blank" : layer, title }, label.replaceAll("|", " "));
    });
    const button = make("button", { tabIndex: b + i === 0 ? 0 : -1, title: word.text }, word.text);
    const row = make("tr", { className: word.token === 0 ? "opens" : "" }, make("th", { scope: "row" }, button), ...cells);
    if (word.sentence === this.chosen?.sentence && word.token === this.chosen.token) row.ariaCurrent = "true";
    row.onclick = () => this.#choose(word, b, i);
    row.onkeydown = (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const beyond = () => rows.block(b + step)?.[step > 0 ? "firstElementChild" : "lastElementChild"];
      (rows.block(b).children[i + step] ?? beyond())?.querySelector("button")?.focus();
    };
    return row;
  }

  /** @param {Word} word @param {number} b @param {number} i */
  #choose(word, b, i) {
    this.chosen = word;
    const row = rows.block(b).children[i];
    table.querySelector("[aria-current]")?.removeAttribute("aria-current");
    row.ariaCurrent = "true";
    if (!row.matches(":hover, :focus-within")) {
      row.querySelector("button")?.focus({ preventScroll: true });
      rows.scroller.scrollBy(0, row.getBoundingClientRect().top - rows.scroller.getBoundingClientRect().top - rows.scroller.clientHeight / 2);
    }
    attempt(() => showWhy(this.query, this.model, word));
  }
}

/** InBlocks cuts at paragraphs where it can, as each block starts a line. @param {Sentence[]} sentences */
function inBlocks(sentences) {
  /** @type {Block[]} */
  const blocks = [];
  sentences.forEach(({ tokens, new_paragraph }, s) => {
    if (s === 0 || blocks[blocks.length - 1].words >= (new_paragraph ? 100 : 300)) blocks.push({ first: s, end: s, words: 0 });
    const block = blocks[blocks.length - 1];
    block.end++;
    block.words += tokens.length;
  });
  return blocks;
}
