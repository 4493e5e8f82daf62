// A region's geometry: the convex polygon from the layout, and the winding outline that is drawn for it.

import { bend } from "./meander.js";

const SEGMENT_PIXELS = 3.5;
const ROWS = 60; // to a shape's size
const GOLDEN = (Math.sqrt(5) - 1) / 2;

const cross = ([ax, ay], [bx, by], [cx, cy]) => (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
const between = ([ax, ay], [bx, by], t) => [ax + (bx - ax) * t, ay + (by - ay) * t];

export class Shape {
  #paths = new Map();
  #rows = new Map();

  constructor(polygon) {
    this.edges = polygon.map((corner, n) => [corner, polygon[(n + 1) % polygon.length]]);
    const parts = this.edges.map(([a, b]) => cross(polygon[0], a, b) / 2);
    this.area = parts.reduce((sum, part) => sum + part, 0) || 1e-9;
    const moment = (axis) =>
      this.edges.reduce((sum, [a, b], n) => sum + parts[n] * (polygon[0][axis] + a[axis] + b[axis]), 0);
    this.centroid = [moment(0) / 3 / this.area, moment(1) / 3 / this.area];
    this.size = Math.sqrt(this.area);
    this.outline = this.#trace(this.size / 14);
    const [xs, ys] = [0, 1].map((axis) => this.outline.map((point) => point[axis]));
    this.box = { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
    this.centre = bend(this.centroid);
  }

  /** Whether it holds a point of the straightened plane. */
  holds(point) {
    return this.edges.every(([a, b]) => cross(a, b, point) >= -1e-6);
  }

  /** The outline, in as much detail as shows at so many pixels to the unit. */
  path(scale) {
    const detail = Math.round(Math.log2(scale));
    if (!this.#paths.has(detail)) {
      const path = new Path2D();
      for (const [x, y] of this.#trace(SEGMENT_PIXELS / 2 ** detail)) path.lineTo(x, y);
      path.closePath();
      this.#paths.set(detail, path);
    }
    return this.#paths.get(detail);
  }

  /** The stretch `[left, right]` around `x` that lies inside at height `y`; empty if the point is outside. */
  chord(x, y) {
    const crossings = this.#crossings(Math.round((y * ROWS) / this.size));
    const next = crossings.findIndex((crossing) => crossing > x);
    return next % 2 === 1 ? [crossings[next - 1], crossings[next]] : [x, x];
  }

  /** So many points spread evenly from the centre outwards, as the seeds of a sunflower are. */
  scatter(count) {
    const slices = this.edges.map(([a, b]) => cross(this.centroid, a, b) / 2 / this.area);
    return Array.from({ length: count }, (_, n) => {
      let [turn, edge] = [(n * GOLDEN) % 1, 0];
      while (edge < slices.length - 1 && turn >= slices[edge]) turn -= slices[edge++];
      const rim = between(...this.edges[edge], turn / slices[edge]);
      return bend(between(this.centroid, rim, 0.92 * Math.sqrt((n && n + 0.5) / (count + 0.5))));
    });
  }

  /** Where the outline crosses one of the rows into which heights are rounded, from the left. */
  #crossings(row) {
    if (!this.#rows.has(row)) {
      const [y, found] = [(row * this.size) / ROWS, []];
      this.outline.forEach((b, n) => {
        const a = this.outline.at(n - 1);
        if (a[1] > y !== b[1] > y) found.push(a[0] + ((y - a[1]) / (b[1] - a[1])) * (b[0] - a[0]));
      });
      this.#rows.set(
        row,
        found.sort((a, b) => a - b),
      );
    }
    return this.#rows.get(row);
  }

  #trace(step) {
    return this.edges.flatMap(([a, b]) => {
      const count = Math.max(1, Math.ceil(Math.hypot(b[0] - a[0], b[1] - a[1]) / step));
      return Array.from({ length: count }, (_, n) => bend(between(a, b, n / count)));
    });
  }
}
