// The plain names of layers, tags and types, and the colours of types.

/** @param {string} list of pairs such as "ADJ adjective", with commas between */
const table = (list) => new Map(list.split(/,\s+/).map((pair) => [pair.split(" ")[0], pair.slice(pair.indexOf(" ") + 1)]));

const layers = table(`upos part of speech, xpos detailed tag, feats grammar, lemma base form, ner names,
  extra dates and amounts, personal personal data`);

const tags = new Map([
  ["upos", table(`ADJ adjective, ADP preposition, ADV adverb, AUX auxiliary verb, CCONJ coordinating conjunction, DET determiner,
    INTJ interjection, NOUN noun, NUM number, PART particle, PRON pronoun, PROPN proper noun, PUNCT punctuation,
    SCONJ subordinating conjunction, SYM symbol, VERB verb, X other`)],
  ["xpos", table(`ADD web address, AFX affix, CC coordinating conjunction, CD number, DT determiner, EX existential “there”,
    FW foreign word, GW part of a word, HYPH hyphen, IN preposition or subordinator, JJ adjective, JJR comparative adjective,
    JJS superlative adjective, LS list marker, MD modal verb, NFP decorative punctuation, NN singular noun, NNS plural noun,
    NNP singular proper noun, NNPS plural proper noun, PDT predeterminer, POS possessive ending, PRP personal pronoun,
    PRP$ possessive pronoun, RB adverb, RBR comparative adverb, RBS superlative adverb, RP particle, SYM symbol, TO “to” before a verb,
    UH interjection, VB verb in its base form, VBD verb in the past, VBG verb in -ing, VBN past participle, VBP verb in the present,
    VBZ verb in -s, WDT wh-determiner, WP wh-pronoun, WP$ “whose”, WRB wh-adverb, -LRB- opening bracket, -RRB- closing bracket`)],
]);

// In this order the types take their colours.
const types = table(`PER person, ORG organisation, LOC place, DATE date, MONEY amount of money, NORP nationality or group,
  TIME time, PERCENT percentage, QUANTITY quantity, EMAIL e-mail address, PHONE phone number, URL web address,
  ADDRESS street address, ID identity number, USER user name, SECRET password or key, CARD card number, IBAN bank account,
  IP IP address, LANGUAGE language, LAW law, MISC other name`);

/** @param {string} layer */
export const layerName = (layer) => layers.get(layer) ?? layer;

/** @param {string} type */
export const typeName = (type) => types.get(type) ?? type;

/** LabelName returns "" for a label that has no plainer name. @param {string} layer @param {string} label @param {boolean} marksSpans */
export function labelName(layer, label, marksSpans) {
  if (!marksSpans) return tags.get(layer)?.get(label) ?? "";
  if (label === "O") return "no entity";
  const [, prefix, type] = /^(\w)-(.*)/.exec(label) ?? [];
  return type ? typeName(type) + ("BSU".includes(prefix) ? "" : ", continued") : "";
}

const hues = [265, 55, 145, 205, 325, 100, 20, 235, 175, 295, 80, 355];

/**
 * Paint gives an element the colour of a type, which depends on no text. Each round of the hues has its own tone.
 * @param {HTMLElement} element
 * @param {string} type
 * @param {string[]} modelTypes
 */
export function paint(element, type, modelTypes) {
  const order = [...new Set([...types.keys(), ...modelTypes])];
  const place = order.includes(type) ? order.indexOf(type) : order.length + [...type].reduce((sum, c) => sum + c.charCodeAt(0), 0) % 97;
  const round = Math.floor(place / hues.length);
  element.style.setProperty("--hue", String(hues[place % hues.length] + 5 * Math.floor(round / 3)));
  element.style.setProperty("--tone", String([0, 2, 1][round % 3]));
}
