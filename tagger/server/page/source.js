// The text to tag: typed, pasted or from a file.

import { checkSize, inMB } from "./api.js";
import { find } from "./dom.js";

const box = find("text", HTMLTextAreaElement);
const from = find("from", HTMLSelectElement);
const invitation = box.placeholder;

/** The box turns CRLF into LF, and stalls on more than this many characters. */
export const maxInBox = 100_000;

/** The last file or paste, exactly as it came. It is held out of the box if it is long or marked up. */
let exact = "";
let isHeld = false;

export const currentText = () => isHeld || box.value === exact.replace(/\r\n?/g, "\n") ? exact : box.value;

/** @param {string} name @param {string} text @param {boolean} hold */
function load(name, text, hold) {
  exact = text;
  isHeld = hold;
  box.value = hold ? "" : text;
  box.placeholder = hold ? `${name} (${inMB(new Blob([text]).size)}) is loaded. Type or paste to replace it.` : invitation;
}

/** Release lets go of a held text, and of its format. */
function release() {
  if (isHeld) from.value = "text";
  isHeld = false;
  box.placeholder = invitation;
}

/** Typed returns what the user has put in the form. */
export const typed = () => ({ text: box.value, from: isHeld ? "text" : from.value });

/** @param {File} file */
export async function openFile(file) {
  checkSize(file.name, file.size);
  const format = /\.x?html?$/i.test(file.name) ? "html" : /\.(md|markdown)$/i.test(file.name) ? "markdown" : "text";
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = encodingOf(bytes, format);
  let text;
  try {
    text = new TextDecoder(encoding, { fatal: true, ignoreBOM: encoding === "utf-8" }).decode(bytes); // offsets count that mark, as the command's do
  } catch {
    throw new Error(`${file.name} is not text in ${encoding.toUpperCase()}. Save it as UTF-8, or paste its text.`);
  }
  load(file.name, text, format !== "text" || text.length > maxInBox);
  from.value = format;
}

/** EncodingOf goes by a byte-order mark, and then by what a page declares. @param {Uint8Array} bytes @param {string} format */
function encodingOf(bytes, format) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be", "239,187": "utf-8" }[bytes.slice(0, 2).join()];
  if (marked || format !== "html") return marked ?? "utf-8";
  const head = new TextDecoder("latin1").decode(bytes.slice(0, 64 << 10)).replace(/<!--.*?(-->|$)/gs, "");
  const declared = /<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([\w-]+)/i.exec(head)?.[1];
  return declared && !/^utf/i.test(declared) ? declared : "utf-8";
}

box.addEventListener("input", release);
box.addEventListener("paste", (event) => {
  const pasted = event.clipboardData?.getData("text/plain") ?? "";
  exact = pasted || exact;
  if (pasted.length <= maxInBox) return;
  event.preventDefault();
  release();
  load("The pasted text", box.value.slice(0, box.selectionStart) + pasted + box.value.slice(box.selectionEnd), true);
  box.form?.requestSubmit();
});
