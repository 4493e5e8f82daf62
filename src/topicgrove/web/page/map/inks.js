// The map's colours in each theme. Those of regions are [lightness, chroma] in OKLCH, and take their branch's hue.

export const INKS = {
  light: {
    grid: "rgb(70 110 130 / 0.10)",
    shallows: "rgb(255 255 255 / 0.26)",
    coast: "rgb(52 72 84 / 0.8)",
    border: "62 48 44",
    veil: "rgb(244 242 235 / 0.66)",
    town: "#3a322d",
    halo: "#fffdf7",
    pin: "#c2361f",
    land: [0.905, 0.052],
    ribbon: [0.74, 0.125],
    unlit: [0.945, 0.008],
    lit: [0.78, 0.155],
  },
  dark: {
    grid: "rgb(150 190 215 / 0.06)",
    shallows: "rgb(110 165 200 / 0.045)",
    coast: "rgb(190 214 228 / 0.6)",
    border: "232 228 220",
    veil: "rgb(17 23 29 / 0.68)",
    town: "#f1ece2",
    halo: "#14191e",
    pin: "#ff8a6b",
    land: [0.355, 0.052],
    ribbon: [0.6, 0.12],
    unlit: [0.265, 0.008],
    lit: [0.56, 0.14],
  },
};

const mix = (a, b, t) => a.map((value, n) => value + (b[n] - value) * t);

/** A region's fill: plain land, or, as `dusk` goes from 0 to 1, a colour that tells its `glow`. */
export function landColour(inks, { hue, shade }, dusk, glow) {
  const [lightness, chroma] = mix(inks.land, mix(inks.unlit, inks.lit, glow), dusk);
  const variety = shade * (1 - 0.75 * dusk);
  return `oklch(${lightness + 0.024 * variety} ${chroma * (1 - 0.16 * variety)} ${hue + 5 * variety})`;
}

export const ribbonColour = (inks, { hue }, alpha) => `oklch(${inks.ribbon.join(" ")} ${hue} / ${alpha})`;
