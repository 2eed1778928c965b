// What the parts of the page share, and the events by which they hear that it changed.

export const state = { project: null, document: null, run: null, selection: null };

const listeners = new Map();

export const on = (event, listener) => listeners.set(event, [...(listeners.get(event) ?? []), listener]);

export function emit(event, detail) {
  for (const listener of listeners.get(event) ?? []) {
    try {
      listener(detail);
    } catch (error) {
      reportError(error); // and the other listeners still hear
    }
  }
}
