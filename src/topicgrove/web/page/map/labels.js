// Placed names as elements over the canvas, where they are sharp at any zoom and the browser can find and translate them.

import { element } from "../dom.js";
import { font } from "./lettering.js";
import { hides } from "./placing.js";

export class Labels {
  #nodes = new Map();
  #placed = [];

  constructor(layer) {
    this.layer = layer;
  }

  show(placed, isDim) {
    const earlier = this.#nodes;
    [this.#placed, this.#nodes] = [placed, new Map()];
    for (const { subject, kind, lines, size, note, left, top, width } of placed) {
      const node = earlier.get(subject) ?? this.layer.appendChild(element("div"));
      const look = JSON.stringify([kind, lines, size, note]);
      if (node.look !== look) {
        Object.assign(node, { look, className: `label ${kind}` });
        node.replaceChildren(lines.join("\n"), note && element("small", {}, note));
        Object.assign(node.style, { font: font(kind, size), width: `${width}px` });
        node.style.setProperty("--hue", subject.hue ?? 0);
      }
      node.classList.toggle("dim", kind !== "town" && isDim(subject));
      node.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
      this.#nodes.set(subject, node);
    }
    for (const [subject, node] of earlier) if (!this.#nodes.has(subject)) node.remove();
  }

  at(point) {
    return this.#placed.find((label) => hides(label, point));
  }
}
