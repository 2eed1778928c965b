// Calls the server.

import { emit } from "./state.js";

const token = new URLSearchParams(location.search).get("token") ?? "";

/** A refusal throws an Error with the server's message, its `status` and its whole `answer`. */
export async function call(name, body = {}, { signal } = {}) {
  const headers = { "Content-Type": "application/json", "X-Workbench-Token": token };
  let response;
  try {
    response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(body), signal });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    emit("connection", false);
    throw new Error("the workbench has stopped");
  }
  const answer = await response.json().catch((error) => {
    if (error.name === "AbortError") throw error;
    return { error: response.statusText };
  });
  emit("connection", true);
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status, answer });
  return answer;
}

/** Wraps a question so that only the answer to the latest asking comes back. The others give null. */
export function latestOnly(ask) {
  let turn = 0;
  return async (...given) => {
    const mine = ++turn;
    try {
      const answer = await ask(...given);
      return mine === turn ? answer : null;
    } catch (error) {
      if (mine === turn) throw error;
      return null;
    }
  };
}
