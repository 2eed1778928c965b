// Passing notices, and dialogs.

import { byId, fill, h, prose } from "./dom.js";

const SECONDS = { error: 10, info: 4 };

export function notify(message, kind = "info") {
  const toast = h("p", { class: `toast ${kind}`, role: kind === "error" ? "alert" : "status", onclick: () => toast.remove() }, prose(message));
  [...byId("toasts").children].find((each) => each.textContent === toast.textContent)?.remove();
  byId("toasts").append(toast);
  setTimeout(() => toast.remove(), 1000 * (SECONDS[kind] ?? SECONDS.info));
}

/** Wraps an action, so that its failure is shown. */
export const reporting = (action) => async (...given) => {
  try {
    return await action(...given);
  } catch (error) {
    notify(error.message, "error");
  }
};

/** Its `closed` resolves to the title of the button that was chosen, or to "". The first button is the usual one. */
export function showDialog(title, content, choices = []) {
  const button = (choice, first) => h("button", { class: first && "primary", onclick: () => dialog.close(choice) }, choice);
  const dialog = h(
    "dialog",
    { "aria-label": title, onmousedown: (event) => event.target === dialog && dialog.close() },
    h(
      "div",
      { class: "dialog-body" },
      h("div", { class: "row" }, h("h2", {}, title), h("button", { class: "quiet end", "aria-label": "Close", onclick: () => dialog.close() }, "✕")),
      content,
      choices.length > 0 && h("div", { class: "row choices" }, choices.map((choice, n) => button(choice, n === 0))),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  dialog.closed = new Promise((resolve) => dialog.addEventListener("close", () => (dialog.remove(), resolve(dialog.returnValue))));
  return dialog;
}

/** A dialog that stays open, with the cause, until `submit` succeeds. */
export function showForm(title, fields, action, submit) {
  const fault = h("span", { class: "error", role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    try {
      await submit();
      dialog.close();
    } catch (error) {
      fill(fault, prose(error.message));
    }
    button.disabled = false;
  };
  const button = h("button", { class: "primary end" }, action);
  const dialog = showDialog(title, h("form", { class: "fields", onsubmit }, fields, h("div", { class: "row" }, fault, button)));
  dialog.querySelector("input")?.select();
}
