// The audit of the open document, and what a person can do to it.
//
// Steps run one after another, each on what the last left, so keys may be typed faster than the disk takes them.
// Nothing is shown as decided until the server says that it is saved.

import { call } from "../../api.js";
import { bench } from "../../bench.js";

export const keyOf = ({ part, label }) =>
  JSON.stringify(part === "annotations" ? [label.type, label.start, label.end] : label);

export class Auditor {
  audit = null; // the server's last answer
  cursor = 0;
  error = "";
  #history = [];
  #steps = Promise.resolve();
  #failures = 0;
  #isLoadWaiting = false;

  constructor(onChange) {
    this.onChange = onChange;
  }

  get items() {
    return this.audit?.items ?? [];
  }

  get current() {
    return this.items[this.cursor];
  }

  get pending() {
    return this.items.filter((item) => item.verdict === "pending");
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** If a step fails, those typed behind it are dropped: they were meant for what it would have left. */
  inTurn(step) {
    const failures = this.#failures;
    this.#steps = this.#steps.then(async () => {
      try {
        await step(failures === this.#failures);
      } catch (error) {
        this.#failures++;
        this.error = error.message;
      }
      this.onChange();
    });
  }

  act(step) {
    this.inTurn((isValid) => isValid && this.audit && step());
  }

  reload() {
    if (this.#isLoadWaiting) return;
    this.#isLoadWaiting = true;
    this.inTurn(() => {
      this.#isLoadWaiting = false;
      return this.#load();
    });
  }

  move(step) {
    this.cursor = Math.max(0, Math.min(this.cursor + step, this.items.length - 1));
  }

  async judge(verdict) {
    if (!this.current) return;
    const from = this.cursor;
    await this.#decide([{ ...this.current, verdict }]);
    const next = this.items.findIndex((item, number) => number > from && item.verdict === "pending");
    const first = this.items.findIndex((item) => item.verdict === "pending");
    if (next >= 0 || first >= 0) this.cursor = next >= 0 ? next : first;
    else this.move(1);
  }

  /** Accepts a label in place of an item, if any. One that the rules found stays, as rejected. */
  async put(part, label, old) {
    const replaced = old ? [{ ...old, verdict: old.is_found ? "rejected" : "pending" }] : [];
    await this.#decide([...replaced, { part, label, verdict: "accepted" }]);
    this.point({ part, label });
  }

  async acceptRest() {
    if (this.pending.length) await this.#decide(this.#rest("accepted"));
  }

  /** Gives the pending results this verdict. */
  async finish(verdict) {
    if (!this.audit.is_finished || this.pending.length) await this.#decide(this.#rest(verdict), true);
    await this.nextDocument();
  }

  reopen() {
    return this.#decide([], false);
  }

  async nextDocument() {
    const { index } = await call("audit-next", { index: this.audit.index });
    if (index === null) bench.notify("Every document is finished.", "success");
    else await this.#open(index);
  }

  async undo() {
    const last = this.#history.at(-1);
    if (!last) return;
    await this.#open(last.index);
    await this.#save("audit-decide", last.ask);
    this.#history.pop();
    if (last.item) this.point(last.item);
  }

  async carryOver() {
    const count = this.audit.outdated;
    await this.#save("audit-carry", {});
    bench.notify(`${this.audit.carried} of ${count} decisions still fit. The audit file keeps the earlier text too.`);
  }

  #rest(verdict) {
    return this.pending.map((item) => ({ ...item, verdict }));
  }

  async #decide(decisions, finished) {
    const { index, is_finished } = this.audit;
    const item = this.current;
    await this.#save("audit-decide", { decisions, finished });
    const ask = { decisions: this.audit.undo, finished: finished === undefined ? undefined : is_finished };
    this.#history.push({ index, item, ask });
  }

  async #save(endpoint, ask) {
    try {
      this.#take(await call(endpoint, { ...ask, index: this.audit.index, drafts: bench.drafts() }));
    } catch (error) {
      throw new Error(`Not saved: ${error.message}`);
    }
    bench.emit("gold", this);
  }

  async #open(index) {
    if (index !== bench.document?.index) await bench.openDocument(index);
    await this.#load();
    if (this.audit?.index !== index) throw new Error("The document could not be opened.");
  }

  async #load() {
    const { document } = bench;
    if (!document) return;
    if (document.index !== this.audit?.index) this.audit = null;
    const audit = await call("audit", { index: document.index, drafts: bench.drafts() });
    this.document = document;
    this.#take(audit);
  }

  #take(audit) {
    const before = this.current;
    this.audit = audit;
    this.error = "";
    if (before) this.point(before);
    else this.cursor = this.items.findIndex((item) => item.verdict === "pending");
    this.move(0);
  }

  point(item) {
    const key = keyOf(item);
    const number = this.items.findIndex((each) => keyOf(each) === key);
    if (number >= 0) this.cursor = number;
  }
}
