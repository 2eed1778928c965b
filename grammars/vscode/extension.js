// Starts `ruledsl lsp` for .rules files.

const path = require("node:path");
const { commands, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;
let pending = Promise.resolve(); // so that two restarts never leave two servers

function serverCommand() {
  const setting = workspace.getConfiguration("ruledsl").get("path") || "ruledsl";
  const folder = workspace.workspaceFolders?.[0].uri.fsPath;
  return folder && path.basename(setting) !== setting ? path.resolve(folder, setting) : setting;
}

async function start() {
  const command = serverCommand();
  const documentSelector = [{ language: "ruledsl", scheme: "file" }, { language: "ruledsl", scheme: "untitled" }];
  client = new LanguageClient("ruledsl", "ruledsl", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    window.showErrorMessage(`Cannot run "${command} lsp". Set ruledsl.path to the ruledsl command; the Output panel has the cause.`);
  }
}

async function stop() {
  if (client?.isRunning()) await client.dispose().catch(() => {});
}

function restart() {
  pending = pending.then(stop).then(start);
  return pending;
}

exports.activate = (context) => {
  context.subscriptions.push(
    commands.registerCommand("ruledsl.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("ruledsl.path") && restart()),
  );
  return restart();
};

exports.deactivate = () => pending.then(stop);
