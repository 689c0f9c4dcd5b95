// Requests to the server, and what to say when they fail.

import { find } from "./dom.js";

/**
 * @typedef {{name: string, language: string, layers: string[], types: Record<string, string[]>}} Model
 * @typedef {{text: string, model: string, layers: string[], from: string}} Query
 */

const token = find("token", HTMLInputElement);

/** @type {Map<string, AbortController>} */
const underWay = new Map();

let maxBytes = Infinity;

/** Drop ends any request for a purpose. @param {string} purpose */
export const drop = (purpose) => underWay.get(purpose)?.abort();

/**
 * Ask makes a request in place of any earlier one for the same purpose, and returns the answer's text.
 * @param {string} purpose
 * @param {string} route
 * @param {object} [request]
 */
export async function ask(purpose, route, request) {
  drop(purpose);
  const controller = new AbortController();
  underWay.set(purpose, controller);
  const body = request && new Blob([JSON.stringify(request)]);
  checkSize("The text", body?.size ?? 0);
  const headers = token.value ? { Authorization: `Bearer ${token.value.trim().replace(/[^ -~]/g, "?")}` } : undefined;
  /** @param {Error} error */
  const unreachable = (error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Start chaintag serve again, and then try once more.");
  };
  const response = await fetch(route, { method: body ? "POST" : "GET", body, headers, signal: controller.signal }).catch(unreachable);
  const answer = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await response.arrayBuffer().catch(unreachable));
  if (response.status === 401) {
    find("token-label").hidden = false;
    token.focus();
    token.select();
    throw new Error(token.value ? "That token is wrong. Enter the one in the server's --token-file." : "This server needs its token. Enter it above.");
  }
  if (response.ok) return answer;
  const isOurs = response.headers.get("Content-Type") === "application/json";
  throw new Error(isOurs ? JSON.parse(answer).error : `The server answered ${response.status}.`);
}

/** @returns {Promise<Model[]>} */
export async function listModels() {
  const { models, max_body_bytes } = JSON.parse(await ask("models", "v1/models"));
  maxBytes = max_body_bytes;
  return models;
}

/** @param {number} bytes */
export const inMB = (bytes) => `${Math.ceil(100 * bytes / 2 ** 20) / 100} MB`;

/** @param {string} name @param {number} bytes */
export function checkSize(name, bytes) {
  if (bytes <= maxBytes) return;
  throw new Error(`${name} has ${inMB(bytes)}, and this server takes ${inMB(maxBytes)}. Use the command chaintag tag, or serve with a larger --max-body.`);
}
