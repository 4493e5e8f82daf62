// The side panel. Its content is built at once, with gaps for the parts that wait for an answer.

import { element, refill } from "../dom.js";
import { failure } from "./parts.js";

// Answers that come within so many milliseconds are waited for, so that quick ones cause no flicker.
const PATIENCE = 150;

export class Panel {
  #scrolled = new Map(); // by address, for going back
  #address = null;
  #latest = null;

  constructor(root) {
    this.root = root;
  }

  /** `build` is given `later(load, render)`, which makes a gap that shows waiting, failure, or the rendered answer. */
  async show(address, returning, build) {
    if (address === this.#latest?.address && !returning) return;
    const loading = [];
    const later = (load, render) => {
      const gap = element("div", { class: "gap" });
      const attempt = async () => {
        refill(gap, element("div", { class: "skeleton", role: "status", "aria-label": "Loading" }));
        try {
          refill(gap, render(await load()));
        } catch (error) {
          refill(gap, failure(error, attempt));
        }
      };
      loading.push(attempt());
      return gap;
    };
    const content = element("div", { class: "content" }, build(later));
    this.#latest = { address, content };
    const loaded = (async () => {
      for (const part of loading) await part; // a part that arrives may add others
    })();
    await Promise.race([loaded, new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
    if (content === this.#latest.content) this.#swap(content, address, returning);
  }

  #swap(content, address, returning) {
    const { root } = this;
    const held = root.contains(document.activeElement) && document.activeElement;
    const scrolled = root.scrollTop;
    this.#scrolled.set(this.#address, scrolled);
    this.#address = address;
    root.replaceChildren(content);
    // A control that changed the view is there again, and the reader stays with it.
    const again = held?.id && document.getElementById(held.id);
    root.scrollTop = again ? scrolled : returning ? (this.#scrolled.get(address) ?? 0) : 0;
    if (held) (again || root).focus({ preventScroll: true });
  }
}
