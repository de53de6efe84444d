// Playing alone or at one device, the puzzles and the reviews, on the server and on the static site.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { PHONE, beside, click, hasStones, kaya, newGame, onBoth, onBothInChromium, onServer, open, openTable, play, press, resign, saved, shows, spot, stone } from "./browser.js";

const scores = (page) => page.locator(".seat b").allTextContents();
const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.role);

onBoth("a game against the computer, with hints, scores, an undo and a review", async ({ home }) => {
  const page = await openTable(home);
  await shows(page, "rule", "Freestyle · 15×15");
  assert.match(await page.title(), /Your move/);
  await newGame(page, { opponent: "easy" });
  await play(page, "h8");
  await page.locator("#board .stone.white").waitFor();
  await page.click("#undo");
  await hasStones(page);

  await play(page, "h8");
  await shows(page, "status", "Your move.");
  await page.click("#scores");
  await page.locator("#board .mark").nth(4).waitFor();
  await page.click("#hint");
  await page.locator("#board .mark.hint", { hasText: "?" }).waitFor();
  assert.ok((await page.locator("#board .mark").count()) > 5, "the hint leaves the scores");
  await page.click("#scores");
  for (;;) {
    await shows(page, "status", /Your move|win|draw/);
    if (await page.isVisible("#next")) break;
    await page.click("#hint");
    const point = await page.locator("#board .mark.hint").getAttribute("data-point");
    assert.ok((await page.textContent("#notice")).startsWith(`${point} `));
    await play(page, point);
  }
  await shows(page, "status", "You win!");
  assert.doesNotMatch(await page.title(), /Your move/);
  assert.ok((await page.locator("#board .five").count()) >= 5);
  assert.match(String(await saved(page, "#save-sgf")), /PW\[Kaya \(easy\)\].*RE\[B\+\];B\[hh\]/s);

  await page.click("#to-review");
  await shows(page, "summary", "Black wins.");
  await page.keyboard.press("End");
  assert.ok((await page.locator("#review-screen .five").count()) >= 5);
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await hasStones(page, "h8");
  await press(page, "Back to the table");
  await page.click("#next");
  await shows(page, "rule", "Round 2");
  await page.locator("#board .stone.black").waitFor();
  assert.deepEqual(await scores(page), ["1", "0"]);
});

onBoth("a finished round keeps its address, its review and its files, and is listed", async ({ home }) => {
  const page = await openTable(home);
  await newGame(page, { opponent: "friend", "new-rule": "standard" }, "Ann", "Bo");
  await play(page, "h8", "a1", "i8", "o1", "j8", "a15", "k8");
  await resign(page);
  await page.click("#undo");
  await resign(page);
  assert.equal(await focused(page), "next");
  const review = await beside(page, new URL(await page.getAttribute("#to-review", "href"), home).href);
  await page.bringToFront();
  await page.keyboard.press("Enter");
  await shows(page, "rule", "Round 2");
  assert.equal(await focused(page), "application");
  await play(page, "g7");

  await review.reload();
  await shows(review, "summary", "White resigned. Black wins.");
  await review.locator("#moves button", { hasText: "6. White a15" }).click();
  await shows(review, "words", "Leaves the open three unanswered.");
  assert.match(String(await saved(review, "#review-psq")), /^Piskvorky 15x15/);
  await review.click("#review-analysis");
  await hasStones(review, "h8", "a1", "i8", "o1", "j8", "a15");
  await shows(review, "tree", "7. k8");
  await review.close();

  await page.reload();
  await hasStones(page, "g7");
  assert.deepEqual(await scores(page), ["1", "0"]);
  await press(page, "Games");
  await shows(page, "table-list", /Ann against Bo.*Round 2 · 1 : 0/);
  await shows(page, "game-list", "Black wins by resignation.");
  await page.locator("#game-list a").click();
  await shows(page, "players", "Ann against Bo");
});

test("the review that the command writes stands alone", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "kaya-"));
  context.after(() => rmSync(folder, { recursive: true }));
  kaya("review", "h8a1i8o1j8a15k8l8g8", "--nodes", "1000", "--html", join(folder, "game.html"));
  const page = await open(pathToFileURL(join(folder, "game.html")).href);
  await shows(page, "summary", "Black wins.");
  await page.keyboard.press("End");
  await shows(page, "words", "Makes five.");
  assert.deepEqual([await page.locator(".five").count(), await page.locator(".stone text").count()], [5, 0]);
});

onBoth("two at one device play renju from the keyboard, and see a forbidden point", async ({ home }) => {
  const page = await openTable(home);
  assert.match(await page.locator(".seat").first().textContent(), /Player\s*you/);
  await newGame(page, { opponent: "friend", "new-rule": "renju", "new-size": "11" }, "Ann", "Bo");
  await shows(page, "status", "Ann to move.");
  assert.equal(await page.locator(".seat.to-move svg").getAttribute("aria-label"), "Black");
  await page.locator("#board svg").focus();
  for (const key of ["ArrowLeft", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await stone(page, "e6", "black").waitFor();
  await play(page, "a1", "d6", "k1", "f5", "a11", "f4", "k11");
  const [first, last] = await Promise.all(["a1", "a11"].map((point) => stone(page, point).boundingBox()));
  assert.ok(first.y > last.y, "row 1 is at the bottom");
  await page.locator(".forbidden[data-point=f6]").waitFor();
  await click(page, "f6");
  await shows(page, "notice", "f6 is forbidden for Black: double three.");
  await page.click("#to-analysis");
  await page.locator("#analysis-board .forbidden[data-point=f6]").waitFor();
});

onBoth("the dialog keeps what was started and drops what was cancelled", async ({ home }) => {
  const page = await openTable(home);
  await newGame(page, { opponent: "strong", "new-rule": "caro", "new-size": "11" }, "Ann");
  for (const isReloaded of [false, true]) {
    await page.click("#new-game");
    await page.selectOption("#new-size", "20");
    await page.fill("#host-name", "\u200b");
    await press(page, "Start");
    await shows(page, "new-refusal", "Please enter a name.");
    await page.click("#new-cancel");
    if (isReloaded) await page.reload();
    await page.click("#new-game");
    const values = ["opponent", "new-rule", "new-size", "host-name"].map((id) => page.inputValue(`#${id}`));
    assert.deepEqual(await Promise.all(values), ["strong", "caro", "11", "Ann"]);
    await page.click("#new-cancel");
  }
});

onBothInChromium("a double click does one thing", async ({ home }) => {
  const page = await openTable(home);
  await page.click("#new-game");
  await page.selectOption("#opponent", "friend");
  const visited = await page.evaluate(() => history.length);
  await page.dblclick("#new-form .primary", { delay: 90 });
  await shows(page, "status", "Player 1 to move.");
  await play(page, "a1");
  await hasStones(page, "a1");
  assert.equal(await page.evaluate(() => history.length), visited + 1);
  await resign(page);
  await page.dblclick("#next", { delay: 90 });
  await play(page, "h8");
  await shows(page, "rule", "Round 2");
  assert.deepEqual([await page.textContent("#notice"), await page.isVisible("#confirm-dialog")], ["", false]);
});

onBothInChromium("a first tap aims and a second places, but not in another round or puzzle", async ({ home }) => {
  const page = await openTable(home, PHONE);
  const tap = async (point) => {
    await page.locator(".board.open:visible").waitFor();
    await page.touchscreen.tap(...(await spot(page, point)));
  };
  const aim = async (point) => {
    // The test's mouse has pressed buttons since the last tap, which no finger could do within a double tap.
    await page.waitForTimeout(500);
    const stones = await page.locator(".stage :is(.stone, .ghost):visible").count();
    assert.equal(await page.locator(`.aim[data-point=${point}]:visible`).count(), 0);
    await tap(point);
    await page.locator(`.aim[data-point=${point}]:visible`).waitFor();
    assert.equal(await page.locator(".stage :is(.stone, .ghost):visible").count(), stones);
  };
  await aim("g7");
  await newGame(page, { opponent: "friend" });
  await aim("g7");
  await aim("h8");
  await tap("h8");
  await hasStones(page, "h8");
  await aim("g7");
  await resign(page);
  await page.click("#next");
  await hasStones(page);
  await aim("g7");
  await press(page, "Puzzles");
  await page.locator("#puzzle-board .stone").first().waitFor();
  await aim("a1");
  await press(page, "2");
  await aim("a1");
});

async function openPuzzles(...how) {
  const page = await open(...how);
  await shows(page, "puzzle-status", "Black wins in two moves.");
  const date = /\d{4}-\d\d-\d\d/.exec(await page.textContent("#puzzle-date"))[0];
  return [page, JSON.parse(kaya("puzzles", "--date", date, "--json"))];
}

const wrongTry = ({ position, solutions }) => ["a1", "k1", "a11", "k11"].find((point) => ![...position.match(/[a-z]\d+/g), ...solutions].includes(point));

onBoth("a wrong try at a puzzle is refuted, and the right one is named", async ({ home }) => {
  const [page, puzzles] = await openPuzzles(`${home}#puzzles`);
  const { position, solutions } = puzzles[2];
  await press(page, "3");
  await click(page, wrongTry(puzzles[2]));
  await shows(page, "puzzle-notice", /White (plays|blocks it at) [a-k]\d/);
  await page.click("#puzzle-retry");
  await click(page, solutions[0]);
  await shows(page, "puzzle-notice", `${solutions[0]} makes a double four.`);
  await page.reload();
  await shows(page, "puzzle-list", "3 ✓");
  await press(page, "3 ✓");
  await page.click("#puzzle-analysis");
  await hasStones(page, ...position.match(/[a-z]\d+/g));
  await page.locator(`.mark.win[data-point=${solutions[0]}]`, { hasText: "W2" }).waitFor();
});

onBoth("a tab from yesterday erases no tick of today", async ({ home }) => {
  const [today, puzzles] = await openPuzzles(`${home}#puzzles`);
  await click(today, puzzles[0].solutions[0]);
  await shows(today, "puzzle-list", "1 ✓");
  const old = await today.context().newPage();
  await old.addInitScript(() => (Date.prototype.toISOString = () => "2020-02-02T12:00:00Z"));
  await old.goto(today.url());
  await shows(old, "puzzle-date", "2020-02-02");
  await press(old, "2");
  await click(old, JSON.parse(kaya("puzzles", "--date", "2020-02-02", "--json"))[1].solutions[0]);
  await shows(old, "puzzle-list", /^12 ✓345$/);
  await today.reload();
  await shows(today, "puzzle-list", /^1 ✓2345$/);
});

onServer("a slow verdict on a puzzle counts for nothing once another try is made", async (server) => {
  const [page, puzzles] = await openPuzzles(`${server.home}#puzzles`);
  server.goSilent();
  await click(page, wrongTry(puzzles[0]));
  await press(page, "1");
  await click(page, puzzles[0].solutions[0]);
  await shows(page, "puzzle-list", "1 ✓");
  await press(page, "Help");
  assert.equal(await page.textContent("#puzzle-status"), "Right!");
});
