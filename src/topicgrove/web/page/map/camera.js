// What part of the map is on the screen. A view is its centre `x`, `y` and its `scale` in pixels to the unit.

const CALM = matchMedia("(prefers-reduced-motion: reduce)");

export const FLIGHT = { time: 620, ease: (t) => (t < 0.5 ? 4 * t ** 3 : 1 - (2 - 2 * t) ** 3 / 2) };
export const GLIDE = { time: 160, ease: (t) => 1 - (1 - t) ** 2 };

export class Camera {
  view = { x: 0, y: 0, scale: 1 };
  width = 0;
  height = 0;
  #flight = null;

  get goal() {
    return this.#flight?.to ?? this.view;
  }

  /** The view in which a box takes up the part `fill` of the screen. */
  fit({ left, right, top, bottom }, fill) {
    const scale = fill * Math.min(this.width / (right - left), this.height / (bottom - top));
    return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
  }

  toScreen([x, y]) {
    const { view } = this;
    return [(x - view.x) * view.scale + this.width / 2, (y - view.y) * view.scale + this.height / 2];
  }

  toMap([x, y], view = this.view) {
    return [(x - this.width / 2) / view.scale + view.x, (y - this.height / 2) / view.scale + view.y];
  }

  sees({ left, right, top, bottom }) {
    const [[x0, y0], [x1, y1]] = [this.toScreen([left, top]), this.toScreen([right, bottom])];
    return x1 > -40 && y1 > -40 && x0 < this.width + 40 && y0 < this.height + 40;
  }

  /** Go to a view, at once unless a manner such as FLIGHT is given. */
  go(to, manner) {
    this.#flight = manner && !CALM.matches ? { from: this.view, to, start: performance.now(), ...manner } : null;
    if (!this.#flight) this.view = to;
  }

  /** Move on to this moment, and tell whether there is further to go. */
  advance(now) {
    if (!this.#flight) return false;
    const { from, to, start, time, ease } = this.#flight;
    if (now >= start + time) {
      this.go(to);
      return false;
    }
    const t = ease(Math.max(0, now - start) / time);
    const [near, far] = [1 / from.scale, 1 / to.scale];
    const height = near * (far / near) ** t;
    // Travelling in step with the height makes a zoom about one fixed point; a long way is flown in an arc.
    const way = Math.abs(far / near - 1) > 1e-3 ? (height - near) / (far - near) : t;
    const screens = Math.hypot(to.x - from.x, to.y - from.y) / (Math.max(near, far) * this.width);
    const arc = 1 + Math.sin(Math.PI * t) * Math.max(0, screens - 0.5) * 0.7;
    this.view = { x: from.x + (to.x - from.x) * way, y: from.y + (to.y - from.y) * way, scale: 1 / (height * arc) };
    return true;
  }
}
