// Straight borders become winding ones. The plane is bent by a chain of wavy shears, and since a shear keeps areas
// and can be undone exactly, regions keep their sizes and neighbours, and a click can be traced back.

const WAVES = Array.from({ length: 22 }, (_, n) => {
  const length = 820 * 0.76 ** n;
  const angle = 0.9 + 2.39996 * n;
  const slope = n < 3 ? 0.2 : n < 8 ? 0.22 : 0.29;
  const frequency = (2 * Math.PI) / length;
  return { cos: Math.cos(angle), sin: Math.sin(angle), frequency, height: slope / frequency, phase: 1.7 * n * n + 0.6 };
});
const FINE_FIRST = WAVES.toReversed();

function shear(point, waves, sign) {
  let x = point[0];
  let y = point[1];
  for (let n = 0; n < waves.length; n++) {
    const { cos, sin, frequency, height, phase } = waves[n];
    const shift = sign * height * Math.sin((x * cos + y * sin) * frequency + phase);
    x -= shift * sin;
    y += shift * cos;
  }
  return [x, y];
}

export const bend = (point) => shear(point, FINE_FIRST, 1);
export const straighten = (point) => shear(point, WAVES, -1);
