// Whatever comes from the user or the server is put into the page as text, never as markup.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Checkboxes fills a group with a box for each value. It is ticked unless the user has put the value in off.
 * @param {HTMLElement} group
 * @param {string[]} values
 * @param {Set<string>} off
 * @param {(value: string) => (Node | string)[]} caption
 */
export function checkboxes(group, values, off, caption) {
  const focused = group.querySelector("input:focus")?.getAttribute("value");
  group.replaceChildren();
  for (const value of values) {
    const onchange = () => off.delete(value) || off.add(value);
    const box = make("input", { type: "checkbox", value, checked: !off.has(value), onchange });
    group.append(make("label", {}, box, ...caption(value)));
    if (value === focused) box.focus();
  }
}

/** Attempt runs what the user has asked for, and shows any error. @param {() => Promise<void>} action */
export async function attempt(action) {
  const alert = find("error");
  alert.textContent = "";
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Error) || error.name === "AbortError") return;
    alert.textContent = error.message;
    alert.scrollIntoView({ block: "nearest" });
  }
}

/** @param {number} probability */
export const percent = (probability) => `${Math.floor(100 * probability)}%`;

/** @param {number} n @param {string} one @param {string} [many] */
export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

/** A LazyList scrolls through blocks, of which only those in view have content. A book at once would stall the browser. */
export class LazyList {
  /** @type {Map<Element, () => Node[]>} */
  #contents = new Map();
  /** @type {HTMLElement[]} */
  #blocks = [];

  /** @param {HTMLElement} scroller @param {HTMLElement} parent @param {"div" | "tbody"} tag */
  constructor(scroller, parent, tag) {
    this.scroller = scroller;
    this.parent = parent;
    this.tag = tag;
    this.observer = new IntersectionObserver((changes) => {
      const wasAtEnd = scroller.scrollTop > 0 && scroller.scrollTop + scroller.clientHeight + 1 >= scroller.scrollHeight;
      for (const { target, isIntersecting, boundingClientRect: { height } } of changes) {
        if (!(target instanceof HTMLElement)) continue;
        if (isIntersecting) this.#fill(target);
        else if (height > 0 && target.hasChildNodes() && !target.matches(":focus-within")) this.#empty(target, height);
      }
      if (wasAtEnd) scroller.scrollTop = scroller.scrollHeight; // which the true heights have moved
    }, { root: scroller, rootMargin: "100% 0px" });
  }

  /** @param {{height: number, content: () => Node[]}[]} blocks each with a guess at its height in pixels */
  show(blocks) {
    const tallest = 1e7 / blocks.length; // browsers cut off what is much taller
    this.observer.disconnect();
    this.#contents.clear();
    for (const old of this.#blocks) old.remove();
    this.#blocks = blocks.map(({ height, content }) => {
      const block = this.parent.appendChild(make(this.tag, {}));
      this.#contents.set(block, content);
      this.#empty(block, Math.min(height, tallest));
      this.observer.observe(block);
      return block;
    });
    this.block(0);
    this.scroller.scrollTo(0, 0);
  }

  /** Block returns one with its content, if there is such a block. @param {number} i */
  block(i) {
    if (this.#blocks[i]) this.#fill(this.#blocks[i]);
    return this.#blocks[i];
  }

  /** @param {HTMLElement} block */
  #fill(block) {
    if (!block.hasChildNodes()) block.append(...this.#contents.get(block)?.() ?? []);
    block.style.height = "";
  }

  /** @param {HTMLElement} block @param {number} height */
  #empty(block, height) {
    block.replaceChildren();
    block.style.height = `${height}px`;
  }
}
