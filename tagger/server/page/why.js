// Why a word got its labels. The server words the reasons.

import { ask, drop } from "./api.js";
import { find, make, percent } from "./dom.js";
import { labelName, layerName, typeName } from "./names.js";

/**
 * @typedef {{text: string, weight: number, attributes?: string[]}} Statement
 * @typedef {{layer: string, label: string, probability: number, runner_up: string,
 *   runner_up_probability: number, in_words: Statement[]}} Explanation
 */

const heading = find("why-heading");
const reasons = find("reasons");

export function clearWhy() {
  drop("explain");
  heading.textContent = "Why";
  reasons.replaceChildren(make("p", {}, "Choose an entity or a word to see what gave it its labels."));
}

/** @param {import("./api.js").Query} query @param {import("./api.js").Model} model @param {import("./result.js").Word} word */
export async function showWhy(query, model, { text, sentence, token, entity }) {
  /** @type {{explanations: Explanation[]}} */
  const { explanations } = JSON.parse(await ask("explain", "v1/explain", { ...query, sentence, token }));
  explanations.sort((a, b) => Number(b.layer === entity?.layer) - Number(a.layer === entity?.layer));
  heading.textContent = `Why “${text}”`;
  reasons.replaceChildren(...entity ? [about(entity)] : [], ...explanations.map((e) => describe(e, e.layer in model.types)));
  reasons.scrollTop = 0;
  for (const first of [reasons.querySelector("section"), heading]) first?.scrollIntoView({ block: "nearest" });
}

/** @param {import("./result.js").Entity} entity */
function about({ text, type, confidence, name, value }) {
  const facts = [`${typeName(type)}, ${percent(confidence)} sure`];
  if (name && name !== text) facts.push(`in full ${name}`);
  if (value) facts.push(`value ${value}`);
  return make("p", { id: "entity" }, make("b", {}, text), `: ${facts.join("; ")}`);
}

/** @param {Explanation} e @param {boolean} marksSpans */
function describe(e, marksSpans) {
  /** @param {string} label */
  const plain = (label) => labelName(e.layer, label, marksSpans) || label;
  const title = make("h3", {}, `${layerName(e.layer)}: `, make("b", {}, plain(e.label)));
  if (plain(e.label) !== e.label) title.append(` (${e.label})`);
  if (e.runner_up) title.append(` ${percent(e.probability)}, over ${plain(e.runner_up)} ${percent(e.runner_up_probability)}`);
  const strongest = Math.max(Math.abs(e.in_words[0].weight), 1);
  const lines = e.in_words.map((statement) => line(statement, strongest));
  const rest = lines.splice(4);
  const section = make("section", {}, title, ...lines);
  if (rest.length > 0) section.append(make("details", {}, make("summary", {}, `${rest.length} weaker`), ...rest));
  return section;
}

/** @param {Statement} statement @param {number} strongest */
function line({ text, weight, attributes = [] }, strongest) {
  const bar = make("span", { className: weight < 0 ? "bar against" : "bar" });
  bar.style.setProperty("--share", String(weight === 0 ? 1 : Math.abs(weight) / strongest));
  const signed = (weight < 0 ? "−" : "+") + Math.abs(weight).toFixed(2);
  const code = make("code", {}, [signed, ...attributes].join("\n"));
  return make("div", { className: "reason" }, bar, make("span", {}, weight < 0 ? `against: ${text}` : text, code));
}
