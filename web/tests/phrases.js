// Every phrase that the pages can show. `node tests/phrases.js` prints them as JSON.

import { readFileSync, readdirSync } from "node:fs";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";

const root = new URL("../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");
/** These stand in the page, and are the same in every language. */
const UNIVERSAL = ["Kaya", "×", "kaya serve --host 0.0.0.0", "This page needs JavaScript."];

function found(folder, ending, call) {
  const names = readdirSync(new URL(folder, root), { recursive: true }).filter((name) => name.endsWith(ending));
  const sources = names.map((name) => read(folder + name).split("#[cfg(test)]\nmod tests {")[0]);
  return sources.flatMap((source) => Array.from(source.matchAll(new RegExp(`\\b${call}\\(\\s*("(?:[^"\\\\]|\\\\.)*")`, "g")), (match) => JSON.parse(match[1])));
}

export function phrases() {
  const page = read("web/index.html").split("<body>")[1];
  const inPage = Array.from(page.matchAll(/>([^<]+)(?=<)/g), ([, text]) => text.trim().replace(/\s+/g, " "));
  const inAttributes = Array.from(page.matchAll(/ (?:aria-label|placeholder|title)="([^"]+)"/g), ([, text]) => text);
  const inScripts = ["app", "shared", "site"].flatMap((folder) => found(`web/${folder}/`, ".js", "t"));
  const all = [...inPage, ...inAttributes, ...inScripts, ...found("src/", ".rs", "text!")];
  return [...new Set(all)].filter((phrase) => phrase && !UNIVERSAL.includes(phrase)).sort();
}

if (argv[1] === fileURLToPath(import.meta.url)) console.log(JSON.stringify(phrases(), null, 1));
