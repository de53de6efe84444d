import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import * as browser from "./browser.js";
import { PHONE, assertFits, click, kaya, newGame, open, picture, play, shows, spot, stone } from "./browser.js";

const HTML_NAME = "<img src=x onerror=z()>";

async function openTable(...options) {
  const page = await open(...options);
  await shows(page, "status", "Your move.");
  return page;
}

test("a game against the computer, with hints, analysis, an undo and a review", async () => {
  const page = await openTable();
  await shows(page, "rule", "Freestyle · 15×15");
  await play(page, "h8");
  await page.locator(".stone.white").waitFor();
  await page.click("#undo");
  await stone(page, "h8").waitFor({ state: "detached" });
  assert.equal(await page.locator("#board .stone").count(), 0);

  await play(page, "h8");
  await page.click("#analysis");
  await page.locator(".mark.score").nth(4).waitFor();
  await picture(page, "analysis");
  await page.click("#analysis");
  for (;;) {
    await shows(page, "status", /Your move|win|draw/);
    if (await page.isVisible("#next")) break;
    await page.click("#hint");
    const point = await page.locator("#board .mark.hint").getAttribute("data-point");
    assert.ok((await page.textContent("#notice")).startsWith(`${point} `));
    await picture(page, "hint");
    await play(page, point);
  }
  await shows(page, "status", "You win!");
  assert.ok((await page.locator("#board .five").count()) >= 5);
  await picture(page, "won");

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("text=Save SGF")]);
  assert.match(readFileSync(await download.path(), "utf8"), /PW\[Kaya \(normal\)\]RE\[B\+\];B\[hh\]/);
  const [review] = await Promise.all([page.waitForEvent("popup"), page.click("text=Review")]);
  await shows(review, "summary", "Black wins.");
  await picture(review, "review");
  await review.keyboard.press("Home");
  await review.keyboard.press("ArrowRight");
  await shows(review, "move", "1. Black h8");
  assert.equal(await review.locator(".stone").count(), 1);

  await page.click("#next");
  await shows(page, "rule", "Round 2");
  await page.locator("#board .stone.black").waitFor();
  assert.deepEqual(await page.locator(".seat b").allTextContents(), ["1", "0"]);
});

test("two browsers play through an invite link, through a reload and a dropped line", async () => {
  const host = await openTable();
  await host.click("#invite");
  await host.fill("#host-name", "Ann");
  await picture(host, "new-game");
  await host.keyboard.press("Enter");
  await shows(host, "status", "Waiting for a second player.");
  await picture(host, "invite");
  const link = await host.inputValue("#link");

  const lines = [];
  const tap = (page) => page.routeWebSocket(/api/, (line) => lines.push([line, line.connectToServer()]));
  const guest = await open(link, {}, tap);
  await guest.fill("#guest-name", "Bo");
  await picture(guest, "join");
  await guest.click("text=Sit down");
  await play(host, "h8");
  await stone(guest, "h8", "black").waitFor();
  await guest.reload();
  await play(guest, "h9");
  await play(host, "i8");

  const dialled = lines.length;
  await Promise.all(lines.at(-1).map((end) => end.close()));
  await shows(guest, "status", "Reconnecting");
  await play(guest, "i9");
  await stone(host, "i9", "white").waitFor();
  assert.ok(lines.length > dialled);
  for (const id of ["undo", "hint", "analysis"]) assert.equal(await host.isVisible(`#${id}`), false);

  const watcher = await open(link);
  await shows(watcher, "status", "Ann to move. You are watching.");
  assert.equal(await watcher.locator("#board .stone").count(), 4);
});

test("on a phone the first tap aims and the second places", async () => {
  const page = await openTable(undefined, PHONE);
  const tap = async (point) => page.touchscreen.tap(...(await spot(page, point)));
  await tap("g7");
  await tap("h8");
  await page.locator(".aim[data-point=h8]").waitFor();
  assert.equal(await page.locator("#board .stone").count(), 0);
  await picture(page, "phone");
  await tap("h8");
  await stone(page, "h8", "black").waitFor();
  assert.equal(await stone(page, "g7", "black").count(), 0);
  for (const [name, sign] of [["Daily puzzles", ".stone"], ["How to play", "figure"], ["Play", ".seat"]]) {
    await page.getByRole("link", { name, exact: true }).tap();
    await page.locator(`${sign}:visible`).first().waitFor();
    await assertFits(page);
    await picture(page, `phone ${name}`);
  }
});

test("two at one device play renju from the keyboard, and see a forbidden point", async () => {
  const page = await openTable();
  await newGame(page, { opponent: "friend", rule: "renju", size: "11" });
  await shows(page, "rule", "Renju · 11×11");
  await page.locator("#board svg").focus();
  for (const key of ["ArrowLeft", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await stone(page, "e6", "black").waitFor();
  await play(page, "a1", "d6", "k1", "f5", "a11", "f4", "k11");
  const [first, last] = await Promise.all(["a1", "a11"].map((point) => stone(page, point).boundingBox()));
  assert.ok(first.y > last.y, "row 1 is at the bottom");
  await page.locator(".forbidden[data-point=f6]").waitFor();
  await click(page, "f6");
  await shows(page, "notice", "f6 is forbidden for Black: double three.");
  await picture(page, "renju");
});

test("a wrong try at a puzzle is refuted, and the right one is named", async () => {
  const page = await open(`${browser.home}/#puzzles`);
  await shows(page, "puzzle-status", "Black wins in two moves.");
  const date = /\d{4}-\d\d-\d\d/.exec(await page.textContent("#puzzle-date"))[0];
  const { position, solutions } = JSON.parse(kaya("puzzles", "--date", date, "--json"))[2];
  const moves = position.match(/[a-z]\d+/g);
  await page.getByRole("button", { name: "3" }).click();
  await click(page, ["a1", "k1", "a11", "k11"].find((point) => ![...moves, ...solutions].includes(point)));
  await shows(page, "puzzle-notice", /White (plays|blocks it at) [a-k]\d/);
  assert.equal(await page.locator("#puzzle-board .stone").count(), moves.length + 2);
  await page.click("#puzzle-retry");
  await click(page, solutions[0]);
  await shows(page, "puzzle-notice", `${solutions[0]} makes a double four.`);
  await picture(page, "puzzle");
  await page.reload();
  await shows(page, "puzzle-list", "3 ✓");
  await page.click("text=How to play");
  await picture(page, "rules");
});

test("a name that holds HTML stays text, at the table and in the review", async () => {
  const host = await openTable();
  await newGame(host, { opponent: "remote" }, HTML_NAME);
  const guest = await open(host.url(), PHONE);
  await shows(guest, "join-title", `${HTML_NAME} invites you`);
  await guest.fill("#guest-name", "</script><b>Bo");
  await guest.click("text=Sit down");
  await shows(host, "seats", "</script><b>Bo");
  await play(host, "h8");
  guest.on("dialog", (dialog) => dialog.accept());
  await guest.click("#resign");
  await shows(guest, "status", `${HTML_NAME} wins by resignation.`);
  assert.equal(await guest.locator("img").count(), 0);
  await guest.goto(`${host.url()}/review`);
  await shows(guest, "players", `${HTML_NAME} against </script><b>Bo`);
  assert.equal(await guest.locator("img").count(), 0);
  await assertFits(guest);
});
