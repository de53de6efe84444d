// The static site's size and speed in Chromium. After `scripts/dist web` and `cargo build --release`:
//     CHROMIUM=/usr/bin/chromium node web/tests/bench.js target/release/pbrain-kaya

import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

import { fileHost, siteBytes } from "./hosts.js";

const [brain, ROUNDS] = [process.argv[2], 5];
const { home } = await fileHost();
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
const spread = (name, values) => {
  const sorted = values.map((value) => value.toPrecision(3)).sort((one, other) => one - other);
  console.log(`${name}: ${sorted[sorted.length >> 1]} at the median of ${sorted.length}, from ${sorted[0]} to ${sorted.at(-1)}`);
};

/** Notes when the first line shows, when a worker last answered, and how long the page was ever busy. */
function instrument() {
  const Plain = Worker;
  window.Worker = function (url) {
    const worker = new Plain(url);
    worker.addEventListener("message", ({ data }) => /^\{"(answer|refusal)/.test(data.json) && window.onAnswer?.());
    return worker;
  };
  window.longest = 0;
  new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) => (window.longest = Math.max(window.longest, duration)))).observe({ type: "longtask" });
  new MutationObserver(() => document.querySelector("#lines li") && (window.firstLine ??= performance.now())).observe(document, { subtree: true, childList: true });
}

/** From the click on a button until the engine's worker has really ended its job. */
function timeStop(id) {
  return new Promise((resolve) => {
    const start = performance.now();
    window.onAnswer = () => resolve(performance.now() - start);
    document.getElementById(id).click();
  });
}

const [firsts, stops, freezes, ratios] = [[], [], [], []];
for (let round = 0; round < ROUNDS; round++) {
  const page = await browser.newPage();
  await page.addInitScript(instrument);
  await page.goto(`${home}#analysis?rule=renju&moves=h8i9`);
  firsts.push(await (await page.waitForFunction(() => window.firstLine)).jsonValue());
  for (let stop = 0; stop < 4; stop++) {
    await page.waitForTimeout(300 + 317 * stop);
    stops.push(await page.evaluate(timeStop, "think"));
    if (stop < 3) await page.click("#think");
  }
  freezes.push(await page.evaluate(() => window.longest));

  const outputs = [await page.evaluate(async () => new (await import("./site/thread.js")).Thread().call({ type: "bench" })), String(execFileSync(brain, ["bench"]))];
  const [speeds, signatures] = ["nodes/s", "signature"].map((name) => outputs.map((output) => new RegExp(`${name} (\\w+)`).exec(output)[1]));
  console.log(`nodes/s ${speeds.join(" against ")}; signatures ${signatures.join(" and ")}`);
  ratios.push(speeds[0] / speeds[1]);
  await page.close();
}
console.log(`size, with each file gzipped: ${siteBytes()} bytes`);
spread("first line in a new browser profile, ms", firsts);
spread("stop, ms", stops);
spread("the page's longest task, or 0 if under 50 ms", freezes);
spread("nodes/s over native", ratios);
await browser.close();
