// The redacted text, and its options.

import { ask } from "./api.js";
import { checkboxes, find, LazyList, make } from "./dom.js";
import { typeName } from "./names.js";

const replace = find("replace", HTMLSelectElement);
const key = find("key", HTMLInputElement);
const threshold = find("threshold", HTMLInputElement);
const keep = find("keep", HTMLInputElement);
const lines = new LazyList(find("redacted"), find("redacted"), "div");

/** The types that the user wants left. @type {Set<string>} */
const spared = new Set();

/** ShowRedacted also returns the text. Redaction runs all the layers that suit it, as the command does. @param {import("./api.js").Query} query */
export async function showRedacted(query) {
  lines.show([]);
  const hashes = replace.value === "hash";
  find("key-label").hidden = !hashes;
  if (hashes && !key.value) throw new Error("Hashes need a secret key. Enter one.");
  const request = {
    ...query, layers: [], to: "redacted", counts: true, replace: replace.value,
    key: hashes ? key.value : undefined,
    threshold: threshold.value ? threshold.valueAsNumber : undefined,
    keep: keep.value.split(";").map((name) => name.trim()).filter(Boolean),
  };
  /** @type {(types?: string[]) => Promise<{text: string, counts: Record<string, number>}>} */
  const redact = async (types) => JSON.parse(await ask("redact", "v1/tag", { ...request, types }));
  const all = await redact();
  const found = Object.keys(all.counts);
  checkboxes(find("types"), found, spared, (type) => [`${typeName(type)} `, make("small", {}, String(all.counts[type]))]);
  const hidden = found.filter((type) => !spared.has(type));
  if (found.length > 0 && hidden.length === 0) throw new Error("Choose at least one type to hide.");
  const { text } = hidden.length < found.length ? await redact(hidden) : all;
  const blocks = text.match(/[^]{1,2000}(\n|$)|[^]{1,2000}\s|[^]{1,2000}/gu) ?? [];
  lines.show(blocks.map((block) => ({ height: block.length / 3, content: () => [make("p", { dir: "auto" }, block)] })));
  return text;
}
