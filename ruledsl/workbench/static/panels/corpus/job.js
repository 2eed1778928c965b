// Follows one job of the server at a time, and shows how far it is.

import { call } from "../../api.js";
import { bench } from "../../bench.js";
import { addStyles, fill, h } from "../../dom.js";
import { counted, number, sentence } from "../../wording.js";

addStyles(new URL("corpus.css", import.meta.url));

const PAUSE_MS = 400;

/** `onStart` gets the answer that started the job, and `onNews` each summary. `faults` shows what went wrong. */
export function follower(kind, { onStart, onNews }) {
  const bar = h("progress", { "aria-label": `Progress of the ${kind}` });
  const done = h("span", { class: "muted" });
  const stop = h("button", { type: "button", onclick: () => cancel(job) }, "Stop");
  const progress = h("span", { class: "row corpus-progress", hidden: true }, done, bar, stop);
  const faults = h("div", { role: "alert" });
  const cancel = (id) => id && call("cancel", { job: id }).catch(() => {}); // it may have been replaced already
  let job = null;
  let turn = 0;
  let failedShown = 0;

  function show(status) {
    progress.hidden = status.state !== "running";
    fill(done, status.total ? `${number(status.done)} of ${number(status.total)}` : status.done ? number(status.done) : "");
    if (status.total && status.done) Object.assign(bar, { max: status.total, value: status.done });
    else bar.removeAttribute("value");
    if (status.error) throw new Error(status.error);
    if (status.failed === failedShown) return;
    failedShown = status.failed;
    const list = h("ul", {}, status.failures.map((each) => h("li", {}, each)));
    fill(faults, h("details", { class: "notice error" }, h("summary", {}, `${counted(status.failed, "document")} failed`), list));
  }

  /** Gives whether a job was running. */
  function abandon() {
    const wasRunning = !progress.hidden;
    turn++;
    if (wasRunning) cancel(job);
    progress.hidden = true;
    return wasRunning;
  }

  async function start(ask) {
    abandon();
    const mine = turn;
    [job, failedShown] = [null, 0];
    stop.disabled = true;
    fill(faults);
    show({ state: "running", failed: 0 });
    try {
      const started = await call(kind, { ...ask, drafts: bench.drafts() });
      if (mine !== turn) return cancel(started.job);
      job = started.job;
      stop.disabled = false;
      onStart(started);
      for (let isRunning = job !== null; isRunning; ) {
        const news = await call(`${kind}-status`, { job });
        if (mine !== turn) return;
        show(news.status);
        await onNews(news);
        if (mine !== turn) return;
        isRunning = news.status.state === "running";
      }
    } catch (error) {
      if (mine !== turn) return;
      fill(faults, h("p", { class: "notice error" }, sentence(error.message)));
    }
    progress.hidden = true;
  }

  return { progress, faults, start, abandon };
}

/** A panel's `onShow` and `onHide`. It works only while it is shown, and starts again after a pause in the `events`. */
export function following(job, events, element, refresh) {
  let [isShown, isDue, timer] = [false, true, null];
  const start = () => {
    isDue = false;
    refresh();
  };
  for (const event of events) {
    bench.on(event, () => {
      isDue = true;
      element.classList.add("outdated");
      job.abandon();
      clearTimeout(timer);
      if (isShown) timer = setTimeout(start, PAUSE_MS);
    });
  }
  return {
    onShow() {
      isShown = true;
      if (isDue) start();
    },
    onHide() {
      isShown = false;
      clearTimeout(timer); // a job that has begun goes on, so that one can look at a result meanwhile
    },
  };
}

export function extentOf(status) {
  const all = counted(status.done, "document");
  return status.state === "cancelled" ? `${all}, where it was stopped` : all;
}
