// The server counts code points, and CodeMirror counts UTF-16 units.

export const toCodePoints = (text, units) => [...text.slice(0, units)].length;

export function toUnits(text, codePoints) {
  let units = 0;
  for (let seen = 0; seen < codePoints && units < text.length; seen++) units += text.codePointAt(units) > 0xffff ? 2 : 1;
  return units;
}
