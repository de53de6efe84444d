import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { phrases } from "./phrases.js";

const gaps = (phrase) => (phrase.match(/\{\d\}/g) ?? []).sort();

for (const language of ["zh", "ja", "ru"]) {
  test(`${language} has every phrase, with its gaps, and no other`, () => {
    const translations = JSON.parse(readFileSync(new URL(`../languages/${language}.json`, import.meta.url), "utf8"));
    assert.deepEqual(Object.keys(translations).sort(), phrases());
    for (const [phrase, translation] of Object.entries(translations)) assert.deepEqual(gaps(translation), gaps(phrase), phrase);
  });
}
