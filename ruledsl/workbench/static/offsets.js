// The server counts code points, and JavaScript counts UTF-16 units.

export const toCodePoints = (text, units) => [...text.slice(0, units)].length;

export function toUnits(text, codePoints) {
  let units = 0;
  for (let seen = 0; seen < codePoints && units < text.length; seen++) units += text.codePointAt(units) > 0xffff ? 2 : 1;
  return units;
}

/** A text that is cut by code points. */
export function cuttable(text) {
  const points = /[\ud800-\udbff]/.test(text) ? [...text] : null;
  return { length: (points ?? text).length, slice: (start, end) => points?.slice(start, end).join("") ?? text.slice(start, end) };
}
