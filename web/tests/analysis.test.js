// The analysis board, on the server and on the static site.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { beside, click, hasStones, kaya, onBoth, onServer, open, play, press, saved, shows, stone } from "./browser.js";

/** With the engine off, unless the test turns it on. */
async function openBoard(home, query = "", options = {}) {
  const quiet = (page) => page.addInitScript(() => location.host && (localStorage["kaya.1.engine"] ??= "off"));
  const page = await open(`${home}#analysis${query}`, options, quiet);
  await shows(page, "turn", ".");
  return page;
}

async function keys(page, ...all) {
  for (const key of all) await page.keyboard.press(key);
}

async function paste(page, text) {
  await page.fill("#pasted", text);
  await page.keyboard.press("Enter");
}

const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
const marked = (page, kind, point) => page.locator(`#analysis-board .mark.${kind}${point ? `[data-point=${point}]` : ""}`);
const addressHas = (page, part) => page.waitForFunction((wanted) => location.hash.includes(wanted), part);

onBoth("the engine shows live lines until it is stopped, and a line is previewed", async ({ home }) => {
  const page = await open(`${home}#analysis?rule=renju&moves=h8i9j10g7g9`);
  await shows(page, "search-facts", /Depth \d\d/);
  assert.equal(await page.locator("#lines li").count(), 3);
  await page.locator("#score-chart [data-scores='5']").waitFor();
  await press(page, "Stop");
  const [value, line] = await page.locator("#lines li").first().locator("span").allTextContents();
  const moves = line.split(" ");
  assert.equal(await marked(page, "best", moves[0]).textContent(), value);

  await page.locator("#lines .line").first().hover();
  assert.deepEqual(await page.locator(".ghost").evaluateAll((all) => all.map((it) => `${it.textContent} ${it.dataset.point}`)), moves.map((point, n) => `${n + 1} ${point}`));
  await page.locator("#lines .add").first().click();
  await hasStones(page, "h8", "i9", "j10", "g7", "g9", ...moves);
  assert.equal(await page.isVisible("#engine"), false);
  await page.click("#score-chart svg", { position: { x: 1, y: 20 } });
  await hasStones(page);
  await keys(page, "ArrowRight", " ");
  await shows(page, "search-facts", "Depth");
});

onBoth("proven wins and losses are marked", async ({ home }) => {
  const page = await open(`${home}#analysis?moves=h8a1i8o1j8a15`);
  await marked(page, "win").filter({ hasText: "W2" }).first().waitFor();
  await page.goto(`${home}#analysis?moves=h8a1i8o1h9a15i9`);
  await marked(page, "loss").first().waitFor();
  await marked(page, "lost").first().waitFor();
});

onBoth("a tree with comments and labels is walked by keys, outlasts a reload, and is saved and read again", async ({ home }) => {
  const page = await openBoard(home, "?rule=renju");
  await play(page, "h8", "h9", "i9");
  await page.fill("#note", "花月 <b>wins</b>");
  await page.locator("#note").blur();
  await keys(page, "ArrowLeft", "ArrowLeft");
  await play(page, "i9", "g7");
  await keys(page, "ArrowLeft", "ArrowDown", "End");
  await hasStones(page, "h8", "h9", "i9");
  await press(page, "Board");
  await press(page, "Label");
  await click(page, "g10");
  await page.fill("#label-text", "胜");
  await click(page, "j8");
  await addressHas(page, "moves=h8h9i9");

  const assertWhole = async () => {
    await hasStones(page, "h8", "h9", "i9");
    await shows(page, "tree", "2. h9i9");
    assert.equal(await page.inputValue("#note"), "花月 <b>wins</b>");
    assert.deepEqual((await marked(page, "label").allTextContents()).sort(), ["A", "胜"]);
  };
  await page.reload();
  await assertWhole();
  await page.fill("#note", "");
  await Promise.all([
    page.waitForEvent("load"),
    page.evaluate(() => {
      for (const value of ["花月", "花月 <b>wins</b>"]) Object.assign(document.querySelector("#note"), { value }).dispatchEvent(new Event("input"));
      location.reload();
    }),
  ]);
  await assertWhole();
  await press(page, "File");
  for (const format of ["sgf", "lib"]) {
    await page.setInputFiles("#file", file(`kaya.${format}`, await saved(page, `#study-${format}`)));
    await hasStones(page);
    await keys(page, "End");
    await assertWhole();
  }

  await keys(page, "ArrowLeft", "ArrowUp");
  await page.click("#promote");
  await keys(page, "ArrowDown", "Delete");
  await page.click("#confirm");
  await shows(page, "tree", /^Start position1\. h82\. i93\. g7$/);
  await page.goBack();
  await assertWhole();
  await press(page, "Games");
  await page.locator("#study-list li").nth(2).waitFor();
  await page.locator("#study-list .close").first().click();
  await page.click("#confirm");
  await page.locator("#study-list li").nth(2).waitFor({ state: "detached" });
});

onBoth("neither a held key, an old address nor a deletion changes a tree behind one's back", async ({ home }) => {
  const page = await openBoard(home, "?moves=h8i9j11");
  await press(page, "Games");
  await press(page, "Analysis");
  await press(page, "View");
  await page.click("#rotate");
  await hasStones(page, "h8", "i7", "k6");
  await page.goBack();
  await page.goBack();
  await hasStones(page, "h8", "i7", "k6");
  await shows(page, "tree", /^Start position1\. h82\. i73\. k6$/);
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("Delete");
  await page.keyboard.up("Delete");
  await press(page, "Games");
  await shows(page, "study-list", "Moves in the tree: 2");
  await page.click("#study-list .close");
  await page.click("#confirm");
  await page.locator("#study-list li").waitFor({ state: "detached" });
  await press(page, "Analysis");
  await shows(page, "tree", /^Start position$/);
});

onBoth("two tabs on one analysis lose nothing of each other's", async ({ home }) => {
  const page = await openBoard(home);
  await play(page, "h8");
  await addressHas(page, "moves=h8");
  const tab = await beside(page, `${home}#analysis`);
  await hasStones(tab, "h8");
  await play(tab, "a1", "a2");
  await page.bringToFront();
  await play(page, "o1");
  await press(page, "Games");
  for (const moves of [2, 3]) await shows(page, "study-list", `Moves in the tree: ${moves}`);
});

onBoth("moves, links and files are pasted, opened and dropped", async ({ home }) => {
  const page = await openBoard(home, "?rule=caro&size=20");
  await press(page, "File");
  await paste(page, "1. T20 a1\n2. h8");
  await hasStones(page, "t20", "a1", "h8");
  await paste(page, "https://www.playok.com/p/?g=gm+h8i9j10#3");
  await addressHas(page, "rule=standard&size=15x15&moves=h8i9j10");
  await paste(page, "https://www.gomocalc.com/#/g7f6");
  await hasStones(page, "g7", "f6");
  await paste(page, "g7 g7 h8");
  await shows(page, "analysis-notice", "This cannot be read");
  await paste(page, "https://elsewhere.example/#analysis?moves=c3");
  await hasStones(page, "c3");

  await page.setInputFiles("#file", file("two.sgf", "(;SZ[9]RU[Soosyrv-8];B[ee])(;SZ[11]RU[Caro];B[ak];W[kk])"));
  await hasStones(page, "e5");
  assert.equal(await page.inputValue("#opening-rule"), "soosyrv-8");
  await page.press("#file-game", "ArrowUp");
  await hasStones(page, "a1", "k1");
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["Piskvorky 15x15, 11:11, 0\r\n1,1,0\r\n2,3,0\r\n"], "game.psq"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await hasStones(page, "a1", "b3");
  await page.setInputFiles("#file", file("photo.png", [0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0, 1]));
  await shows(page, "analysis-notice", "This cannot be read");
  await hasStones(page, "a1", "b3");
  await page.evaluate(() => {
    const event = Object.assign(new Event("paste", { bubbles: true }), { clipboardData: { files: [], getData: () => "d4 e5" } });
    document.body.dispatchEvent(event);
  });
  await hasStones(page, "d4", "e5");
  await page.goto(`${home}#analysis?size=99`);
  await shows(page, "analysis-notice", "bad value for size");
});

onBoth("stones are set up, turned, numbered, shared and saved as a picture", async ({ home }) => {
  const page = await openBoard(home);
  await press(page, "Board");
  await page.selectOption("#study-rule", "renju");
  await page.selectOption("#study-height", "11");
  await press(page, "Add black");
  await play(page, "d6", "e6", "f4", "f5", "a1");
  await press(page, "Erase");
  await click(page, "a1");
  await page.locator(".forbidden[data-point=f6]").waitFor();
  await press(page, "Add white");
  await play(page, "o11");
  await page.click("#switch-side");
  await shows(page, "turn", "White to move.");

  await press(page, "View");
  await play(page, "b1");
  await page.click("#numbers");
  assert.equal(await stone(page, "b1", "white").textContent(), "1");
  await page.click("#rotate");
  await hasStones(page, "f12", "f11", "d10", "e10", "k1", "a14");
  await page.click("#mirror");
  await hasStones(page, "f12", "f11", "h10", "g10", "a1", "k14");
  await press(page, "File");
  const png = await saved(page, "#save-picture");
  assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)], ["PNG", 749, 1005]);
  if (process.env.KAYA_SCREENSHOTS) writeFileSync(join(process.env.KAYA_SCREENSHOTS, "picture.png"), png);

  const friend = await open(await page.inputValue("#study-link"));
  await hasStones(friend, "f12", "f11", "h10", "g10", "a1", "k14");
  await friend.locator(".forbidden[data-point=f10]").waitFor();
});

onBoth("a win is proved, and the proof answers any defence", async (host) => {
  const { home } = host;
  const page = await openBoard(home, "?rule=renju&moves=h8a1h9o1i10");
  await page.click("#prove");
  await shows(page, "proof", "Proved: Black wins within");
  await host.dropHalf?.();
  for (const defences = ["h10", "g8", "i9", "h7", "j11", "g10", "a3", "a5", "a7", "a9", "a11", "a13", "c1", "e1"]; ; ) {
    await shows(page, "turn", /White to move|wins/);
    if ((await page.textContent("#turn")).includes("wins")) break;
    const [point, count] = [defences.shift(), await page.locator("#analysis-board .stone").count()];
    if (await stone(page, point).count()) continue;
    await click(page, point);
    await page.locator("#analysis-board .stone").nth(count + 1).waitFor();
    await page.waitForFunction(() => document.querySelector("#analysis-board .open, #analysis-board .five"));
    await addressHas(page, point);
  }
  await shows(page, "turn", "Black wins.");
  await page.keyboard.press("ArrowLeft");
  await marked(page, "win").waitFor();
  await play(page, "o15");
  await page.locator("#proof").waitFor({ state: "hidden" });

  await page.goto(`${home}#analysis?size=11&moves=f6`);
  await page.click("#prove");
  await shows(page, "proof", "Proving a win for");
  await press(page, "Cancel");
  await press(page, "Think");
  await shows(page, "search-facts", "Depth");
});

onBoth("an opening is named, and its rule's question is answered", async ({ home }) => {
  const page = await openBoard(home, "?rule=renju&moves=h8h9i9g7");
  await shows(page, "opening-name", "Kagetsu (D4)");
  await page.selectOption("#opening-rule", "yamaguchi");
  await shows(page, "advice", "Choose the number of fifth moves.");
  await page.selectOption("#declared", "2");
  await shows(page, "advice", /Black to make 2 offers\s*Advice: offer \w+ \w+/);
  await page.locator("#advice .add").first().click();
  await shows(page, "advice", "The opening is over");
});

onServer(
  "the book's moves and notes show and grow, for the owner alone",
  async (server) => {
    const page = await open(`${server.home}#analysis?rule=renju&moves=h8i9`);
    await shows(page, "book-moves", "depth");
    await press(page, "Stop");
    await page.fill("#book-comment", "Indirect");
    await press(page, "Board");
    await press(page, "Label");
    await click(page, "a1");
    await page.click("#book-save");
    await shows(page, "analysis-notice", "Saved in the book.");
    await server.restart();

    const stranger = await openBoard(server.strangersHome, "?rule=renju&moves=h8g7");
    await marked(stranger, "label", "o15").waitFor();
    await marked(stranger, "book").first().waitFor();
    assert.equal(await stranger.inputValue("#book-comment"), "Indirect");
    assert.deepEqual([await stranger.isEditable("#book-comment"), await stranger.isVisible("#book-save")], [false, false]);
    assert.match(kaya("book", "show", "h8i9", "--rule", "renju", "--book", join(server.folder, "book")), /Indirect/);
  },
  (folder) => ["--book", join(folder, "book")],
);

onServer("clicks and the engine go on after a restart of the server", async (server) => {
  const page = await openBoard(server.home, "?moves=a1");
  await server.kill();
  await page.locator("#offline").waitFor();
  for (const point of ["h8", "h9", "i9"]) await click(page, point);
  await press(page, "Think");
  await server.restart();
  await shows(page, "search-facts", "Depth");
  await play(page, "g7");
  assert.equal(await page.isVisible("#offline"), false);
});
