// Playing through the server with a friend elsewhere, whatever happens to the line.

import assert from "node:assert/strict";

import { PHONE, assertFits, beside, click, hasStones, newGame, onServer, open, openTable, picture, play, press, resign, shows } from "./browser.js";

async function invite(home, name = "Ann") {
  const host = await openTable(home);
  await host.click("#invite");
  await host.fill("#host-name", name);
  await host.keyboard.press("Enter");
  await shows(host, "status", "Waiting for a second player.");
  const link = await host.inputValue("#link");
  assert.equal(new URL(link).hash, new URL(host.url()).hash);
  return host;
}

async function sitDown(page, name = "Bo") {
  await page.fill("#guest-name", name);
  await press(page, "Sit down");
}

async function match(home) {
  const host = await invite(home);
  // Some programs add a slash to a link.
  const guest = await open(`${host.url()}/`);
  await sitDown(guest);
  await play(host, "h8");
  await play(guest, "h9");
  return [host, guest];
}

onServer("a match, its score and its watchers outlast a kill of the server", async (server) => {
  const [host, guest] = await match(server.home);
  for (const id of ["undo", "hint", "scores", "to-analysis", "invitation"]) assert.equal(await host.isVisible(`#${id}`), false, id);
  await resign(guest);
  await guest.click("#next");
  await shows(host, "status", "Bo wants another round.");
  await host.click("#next");
  await play(guest, "g7");
  const watcher = await open(host.url());
  await shows(watcher, "status", "Ann to move. You are watching.");

  await server.kill();
  await shows(host, "status", "Reconnecting");
  await click(host, "g8");
  await server.restart();
  for (const page of [host, guest, watcher]) await hasStones(page, "g7", "g8");
  assert.deepEqual(await guest.locator(".seat b").allTextContents(), ["1", "0"]);
  await press(guest, "Games");
  await shows(guest, "game-list", "Ann against Bo");
});

onServer("a line that dies silently is noticed, and the move made meanwhile is not lost", async (server) => {
  const [host, guest] = await match(server.home);
  await shows(host, "status", "Your move.");
  server.isDead = true;
  server.goSilent();
  await click(host, "i8");
  await host.locator(".ghost[data-point=i8]").waitFor();
  await shows(host, "status", "Reconnecting");
  server.isDead = false;
  await hasStones(guest, "h8", "h9", "i8");
  await play(guest, "i9");
});

onServer("a guest is seated though the line drops, and in a second tab, and after many dead connections", async (server) => {
  const host = await invite(server.home);
  const guest = await open(host.url());
  await guest.locator("#join-dialog").waitFor();
  server.goSilent();
  await sitDown(guest);
  await play(host, "h8");
  const tabs = [];
  for (let count = 0; count < 9; count++) await shows((tabs[count] = await beside(guest)), "status", "Your move.");
  await shows(guest, "status", "You have this table open in 8 other pages.");
  await play(tabs[8], "h9");
  await hasStones(host, "h8", "h9");
});

onServer("the host hands an absent guest's seat to their other browser", async ({ home }) => {
  const [host, guest] = await match(home);
  assert.equal(await host.isVisible("#free-seat"), false);
  await guest.close();
  const returned = await open(host.url());
  await shows(returned, "seat-note", "ask the host");
  await host.click("#free-seat");
  await host.click("#confirm");
  await sitDown(returned);
  await play(host, "i8");
  await play(returned, "i9");
  await hasStones(host, "h8", "h9", "i8", "i9");
});

onServer("leaving a match asks first, the friend sees it, and the way back is offered", async ({ home }) => {
  const [host, guest] = await match(home);
  await guest.goto(home);
  await hasStones(guest, "h8", "h9");
  await guest.click("#new-game");
  await shows(guest, "question", "Leave your match with Ann?");
  await guest.click("#confirm");
  await press(guest, "Start");
  await shows(host, "status", "Bo has left the table.");
  await guest.reload();
  await press(guest, "Back to your match with Ann");
  await hasStones(guest, "h8", "h9");
  await shows(host, "status", /^Your move.$/);
});

onServer("the invitation closes, the computer is seated once, and a table that is gone offers only a new one", async ({ home }) => {
  const host = await invite(home);
  await picture(host, "invitation");
  await host.click("#close-invitation");
  assert.equal(await host.isVisible("#invitation"), false);
  await host.click("#invite");
  await host.dblclick("#seat-computer", { delay: 90 });
  await play(host, "h8");
  assert.deepEqual([await host.textContent("#notice"), await host.locator("dialog:visible, #invitation:visible").count()], ["", 0]);

  await host.goto(`${home}#play/${"0".repeat(32)}`);
  await shows(host, "status", "This table has ended");
  assert.deepEqual(await host.locator("#play-screen :is(button, a):visible").allTextContents(), ["New game", "Invite link"]);
  await newGame(host, { opponent: "easy" });
  await play(host, "h8");
});

onServer("a name that holds HTML stays text, at the table, in the list and in the review", async ({ home }) => {
  const name = "<img src=x onerror=z()>";
  const host = await invite(home, name);
  const guest = await open(host.url(), PHONE);
  await shows(guest, "join-title", `${name} invites you`);
  await picture(guest, "join");
  await sitDown(guest, "\u3164");
  await shows(guest, "join-refusal", "Please enter a name.");
  await sitDown(guest, "</script><b>{0}");
  await shows(host, "seats", "</script><b>{0}");
  await play(host, "h8");
  await resign(guest);
  await shows(guest, "status", `${name} wins by resignation.`);
  await assertFits(guest);
  await press(guest, "Games");
  await guest.click("#game-list a");
  await shows(guest, "players", `${name} against </script><b>{0}`);
  assert.equal(await guest.locator("img").count(), 0);
});
