// A document's text by code point, and the edges of its words.

const WORD = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|[\p{L}\p{N}\p{M}]+|\S/gu;

export class Words {
  constructor(text) {
    this.text = text;
    this.characters = Array.from(text);
  }

  slice(start, end) {
    return this.characters.slice(Math.max(start, 0), end).join("");
  }

  /** The extent with its `start` or `end` at the next word (step 1) or the last (-1), if something is then left. */
  moved(extent, edge, step) {
    this.words ??= this.#extents(WORD);
    const edges = this.words.map((word) => word[edge]);
    const place = step > 0 ? edges.find((it) => it > extent[edge]) : edges.findLast((it) => it < extent[edge]);
    const moved = { ...extent, [edge]: place ?? extent[edge] };
    return moved.start < moved.end ? moved : extent;
  }

  /** Where these words stand, whatever their case and spacing: as whole words, if anywhere. */
  find(typed) {
    const pieces = typed.trim().split(/\s+/);
    if (!pieces[0]) return [];
    const pattern = pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("\\s+");
    const whole = this.#extents(new RegExp(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, "giu"));
    return whole.length ? whole : this.#extents(new RegExp(pattern, "giu"));
  }

  #extents(pattern) {
    let unit = 0;
    let point = 0;
    const pointAt = (target) => {
      while (unit < target) unit += this.characters[point++].length;
      return point;
    };
    return Array.from(this.text.matchAll(pattern), (match) => ({
      start: pointAt(match.index),
      end: pointAt(match.index + match[0].length),
    }));
  }
}
