// Starts the page. The panels' tabs are in the order of their lines.

import "./panels/results.js";
import "./panels/explain.js";
import "./panels/search.js";
import "./panels/changes.js";
import "./panels/scores.js";
import "./panels/audit.js";
import "./panels/learn.js";
import "./panels/tests.js";
import "./panels/entries.js";

import "./splitters.js";
import { call } from "./api.js";
import { watchCorpus } from "./document/choosing.js";
import { byId, fill } from "./dom.js";
import { reporting } from "./messages.js";
import { openSource } from "./rules/pane.js";
import { run } from "./running.js";
import { state } from "./state.js";

await reporting(async () => {
  const { title, main } = (state.project = await call("project"));
  document.title = `${title} – ruledsl workbench`;
  fill(byId("project"), title);
  await Promise.allSettled([openSource(sessionStorage.getItem("file") ?? main).catch(reporting(() => openSource(main))), reporting(watchCorpus)()]);
  if (!state.document) run();
})();
