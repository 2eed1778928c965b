// vsce packs only what lies in this folder.

const { cpSync } = require("node:fs");

cpSync("../rules.tmLanguage.json", "copied/rules.tmLanguage.json");
cpSync("../../LICENSE", "LICENSE");
