// The map's colours in each theme. Those of regions are [lightness, chroma] in OKLCH, and take their branch's hue.

export const INKS = {
  light: {
    grid: "rgb(70 110 130 / 0.10)",
    shallows: "rgb(255 255 255 / 0.26)",
    coast: "rgb(52 72 84 / 0.8)",
    border: "62 48 44",
    veil: "rgb(228 236 236 / 0.68)",
    town: "#3a322d",
    halo: "#fffdf7",
    pin: "#c2361f",
    warmth: 0.019,
    land: [0.9, 0.046],
    ribbon: [0.7, 0.11],
    unlit: [0.95, 0.004],
    lit: [0.79, 0.135],
  },
  dark: {
    grid: "rgb(150 190 215 / 0.06)",
    shallows: "rgb(110 165 200 / 0.045)",
    coast: "rgb(190 214 228 / 0.6)",
    border: "232 228 220",
    veil: "rgb(13 21 29 / 0.66)",
    town: "#f1ece2",
    halo: "#14191e",
    pin: "#ff8a6b",
    warmth: 0.004,
    land: [0.36, 0.05],
    ribbon: [0.6, 0.12],
    unlit: [0.265, 0.008],
    lit: [0.53, 0.12],
  },
};

const mix = (a, b, t) => a.map((value, n) => value + (b[n] - value) * t);

/** Every colour leans a little towards yellow, as a wash does on old paper. */
function onPaper({ warmth }, lightness, chroma, hue, alpha = 1) {
  const angle = (hue * Math.PI) / 180;
  return `oklab(${lightness} ${chroma * Math.cos(angle)} ${chroma * Math.sin(angle) + warmth} / ${alpha})`;
}

/** A region's fill: plain land, or, as `dusk` goes from 0 to 1, a colour that tells its `glow`. */
export function landColour(inks, { hue, shade }, dusk, glow) {
  const [lightness, chroma] = mix(inks.land, mix(inks.unlit, inks.lit, glow), dusk);
  const variety = shade * (1 - 0.75 * dusk);
  return onPaper(inks, lightness + 0.03 * variety, chroma * (1 - 0.16 * variety), hue + 9 * variety);
}

export const ribbonColour = (inks, { hue }, alpha) => onPaper(inks, ...inks.ribbon, hue, alpha);
