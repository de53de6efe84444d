// What only the static site has, and how every screen fits and speaks.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { SCREENS, assertFits, newGame, onBoth, onSite, open, openTable, picture, play, resign, shows } from "./browser.js";
import { siteBytes } from "./hosts.js";

onSite("it is small, shows no invitations, and works offline after the first visit", async (host) => {
  assert.ok(siteBytes() <= 4_000_000, `${siteBytes()} bytes`);
  const page = await openTable(host.home);
  assert.equal(await page.locator("#invite:visible, option[value=remote]").count(), 0);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  host.isDown = true;
  await page.goto("about:blank");
  await page.goto(host.home);
  await play(page, "h8");
  await page.locator("#board .stone.white").waitFor();
  await page.click("#to-analysis");
  await shows(page, "search-facts", "Depth");
});

onSite("the WebAssembly engine has the native bench signature", async ({ home }) => {
  const page = await open(`${home}#rules`);
  const output = await page.evaluate(async () => new (await import("./site/thread.js")).Thread().call({ type: "bench" }));
  const pinned = /SIGNATURE: &str = "(\w+)"/.exec(readFileSync(new URL("../../src/study/bench.rs", import.meta.url), "utf8"))[1];
  assert.match(output, new RegExp(`simd .*128.*\\nsignature ${pinned}\\n`, "s"));
});

async function assertInView(page, ...selectors) {
  await assertFits(page);
  const { width, height } = page.viewportSize();
  for (const selector of [".stage .board:visible", ...selectors]) {
    const box = await page.locator(selector).boundingBox();
    assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height, `${selector}: ${JSON.stringify(box)}`);
  }
  const board = await page.locator(".stage .board:visible").boundingBox();
  assert.ok(board.width >= 0.85 * Math.min(width, height), `the board is ${board.width} px wide`);
}

const LOCALES = { upright: "ru-RU", sideways: "ja", short: "zh-TW", desktop: "fr" };
for (const [name, screen] of Object.entries(SCREENS)) {
  const locale = process.env.KAYA_LOCALE ?? LOCALES[name];
  (name === "desktop" ? onBoth : onSite)(`every screen fits, ${name}, and speaks the browser's language`, async ({ home }) => {
    const page = await open(home, { ...screen, locale });
    const language = { ru: "ru", ja: "ja", zh: "zh" }[locale.slice(0, 2)] ?? "en";
    const look = async (what, ...selectors) => {
      await picture(page, `${name} ${what}`);
      await (selectors.length ? assertInView(page, ...selectors) : assertFits(page));
      const words = (await page.locator("body").innerText()).replace(/abcde[a-v]*|Kaya|SGF|psq|\.lib|UTC|Swap2|RIF|Tab|Enter|Home|End|Delete|English|Yamaguchi|Soosyrv|Taraguchi/g, "");
      assert.equal(/[a-z]{3}/i.test(words), language === "en", `${what}: ${/.*[a-z]{3}.*/i.exec(words)}`);
    };
    await page.locator("#board .open").waitFor();
    assert.equal(await page.getAttribute("html", "lang"), language);
    await page.click("#new-game");
    await look("new game");
    await page.click("#new-cancel");
    await newGame(page, { opponent: "friend", "new-rule": "renju" });
    await play(page, "h8", "h9", "i9", "g7", "i8", "j8", "i10", "i7");
    await page.click("#hint");
    await page.locator("#board .mark.hint").waitFor();
    await look("table", "#status", "#seats");
    await play(page, "i11");
    await resign(page);
    await look("finished", "#status", "#seats");
    await page.click("#to-review");
    await page.locator("#moves li").first().waitFor();
    await look("review", "#move");
    await page.click("#review-analysis");
    await page.locator("#tree button").first().waitFor();
    await page.keyboard.press("Home");
    for (let step = 0; step < 4; step++) await page.keyboard.press("ArrowRight");
    await page.locator("#score-chart :is([data-scores='9'], [data-scores='10'])").waitFor();
    await page.locator("#lines li").first().waitFor();
    await page.click("#think");
    await look("analysis", "#turn", "#toolbar");
    for (const drawer of ["board", "file", "view"]) {
      await page.click(`[aria-controls=${drawer}-drawer]`);
      await look(`${drawer} drawer`, "#turn");
    }
    for (const [other, sign, ...selectors] of [["puzzles", ".stone", "#puzzle-status"], ["games", "#study-list li"], ["rules", "figure"]]) {
      await page.click(`nav [href="#${other}"]`);
      await page.locator(`#${other}-screen ${sign}`).first().waitFor();
      await look(other, ...selectors);
    }
    await page.selectOption("#language", "en");
    await shows(page, "variants", "A red cross");
  });
}
