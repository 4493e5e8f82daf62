// Numbers, one for each key, that drift to the goals they are given. A key without a goal fades to nothing.

const HALF_LIFE = 55; // milliseconds

export class Fading {
  #values = new Map();
  #goals = new Map();

  aim(goals) {
    this.#goals = new Map(goals);
  }

  of(key) {
    return this.#values.get(key) ?? 0;
  }

  [Symbol.iterator]() {
    return this.#values.entries();
  }

  /** Let so many milliseconds pass, and tell whether any number has further to go. */
  advance(time) {
    let moving = false;
    for (const key of new Set([...this.#values.keys(), ...this.#goals.keys()])) {
      const goal = this.#goals.get(key) ?? 0;
      const left = (this.of(key) - goal) * 0.5 ** (time / HALF_LIFE);
      const there = Math.abs(left) < 0.01;
      moving ||= !there;
      if (there && !goal) this.#values.delete(key);
      else this.#values.set(key, there ? goal : goal + left);
    }
    return moving;
  }
}
