// Each type's hue, which it keeps while the page is open.

const HUES = [250, 150, 60, 310, 20, 195, 100, 345, 280, 125];
const hues = new Map();

/** As a `style`. */
export function hueOf(type) {
  if (!hues.has(type)) hues.set(type, HUES[hues.size % HUES.length] + 17 * Math.floor(hues.size / HUES.length));
  return `--hue: ${hues.get(type)}`;
}
