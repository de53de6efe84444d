// Real pages in Chromium, or in the Firefox that FIREFOX names.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";

import { chromium, firefox } from "playwright-core";

import { Server, fileHost } from "./hosts.js";

const { KAYA, CHROMIUM, FIREFOX, KAYA_SCREENSHOTS } = process.env;
const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, ...(!FIREFOX && { isMobile: true, deviceScaleFactor: 2 }) });
export const PHONE = phone(360, 640);
export const SCREENS = { upright: PHONE, sideways: phone(740, 360), short: phone(375, 553), desktop: { viewport: { width: 1280, height: 800 } } };
const downloadsPath = mkdtempSync(join(tmpdir(), "kaya-"));
let browser;
const troubles = [];

before(async () => {
  browser = await (FIREFOX
    ? firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX, downloadsPath })
    : chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu"] }));
});

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(troubles.splice(0), []);
});

after(async () => {
  await browser?.close();
  rmSync(downloadsPath, { recursive: true, force: true });
});

export function onServer(name, check, flags) {
  test(`server: ${name}`, async (context) => {
    const server = await Server.start(flags);
    context.after(() => server.stop());
    await check(server);
  });
}

export function onSite(name, check) {
  test(`site: ${name}`, async () => check(await fileHost()));
}

export function onBoth(name, check) {
  onServer(name, check);
  onSite(name, check);
}

/** For a test with taps or double clicks, which Firefox's driver cannot make. */
export const onBothInChromium = FIREFOX ? (name) => test.skip(name) : onBoth;

export function kaya(...words) {
  return execFileSync(KAYA, words, { encoding: "utf8" });
}

/** A page in a browser of its own. A script error, or a request to anywhere else, fails the test. */
export async function open(url, options = {}, prepare = async () => {}) {
  const context = await browser.newContext({ viewport: { width: 1100, height: 760 }, locale: "en-GB", ...options });
  const own = url.startsWith("file:") ? url.split("#")[0] : new URL(url).origin;
  // Firefox counts a socket's failure among the errors.
  context.on("weberror", (error) => / ws:/.test(error.error().message) || troubles.push(error.error().message));
  context.on("console", (message) => /Content.Security/.test(message.text()) && troubles.push(message.text()));
  context.on("request", (request) => request.url().replace(/^blob:/, "").startsWith(own) || troubles.push(request.url()));
  const page = await context.newPage();
  await prepare(page);
  await page.goto(url);
  return page;
}

/** Another tab of the same browser. */
export async function beside(page, url = page.url()) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  return tab;
}

export async function openTable(url, ...more) {
  const page = await open(url, ...more);
  await shows(page, "status", "Your move.");
  return page;
}

/** Where a point of the visible board is on the screen. */
export async function spot(page, point) {
  return page.locator("svg[role=application]:visible").evaluate((svg, name) => {
    const row = [...svg.querySelectorAll(".grid text")].find((label) => label.textContent === name.slice(1));
    const { x, y } = new DOMPoint(name.charCodeAt(0) - 97, row.getAttribute("y")).matrixTransform(svg.getScreenCTM());
    return [Math.round(x), Math.round(y)];
  }, point);
}

export async function click(page, point) {
  await page.locator(".board.open:visible").waitFor();
  await page.mouse.click(...(await spot(page, point)));
}

export function stone(page, point, color = "") {
  return page.locator(`.stone${color && "."}${color}[data-point=${point}]:visible`);
}

export async function play(page, ...points) {
  for (const point of points) {
    await click(page, point);
    await stone(page, point).waitFor();
  }
}

/** Waits until the visible board has just these stones, in this order. */
export function hasStones(page, ...points) {
  const holds = (wanted) => String([...document.querySelectorAll("section:not([hidden]) .stage .stone")].map((it) => it.dataset.point)) === wanted;
  return page.waitForFunction(holds, String(points));
}

export function shows(page, id, text) {
  return page.locator(`#${id}`, { hasText: text }).waitFor();
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).or(page.getByRole("link", { name, exact: true })).click();
}

export async function newGame(page, choices, ...names) {
  const before = page.url();
  await page.click("#new-game");
  for (const [id, value] of Object.entries(choices)) await page.selectOption(`#${id}`, value);
  for (const [seat, name] of names.entries()) await page.fill(["#host-name", "#friend-name"][seat], name);
  await page.click("#new-form .primary");
  await page.waitForFunction((old) => location.href !== old && !document.querySelector("#table-facts").hidden, before);
}

export async function resign(page) {
  await page.click("#resign");
  await page.click("#confirm");
  await page.locator("#next").waitFor();
}

/** The file that a button saves. */
export async function saved(page, selector) {
  // Firefox does not tell the driver of a blob's download, so its folder is watched.
  if (FIREFOX) {
    const old = readdirSync(downloadsPath);
    await page.click(selector);
    for (let look = 0; look < 300; look++) {
      const paths = readdirSync(downloadsPath).filter((name) => !old.includes(name) && !name.endsWith(".part")).map((name) => join(downloadsPath, name));
      if (paths.length && statSync(paths[0]).size) return readFileSync(paths[0]);
      await page.waitForTimeout(100);
    }
    assert.fail("nothing was saved");
  }
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return readFileSync(await download.path());
}

export async function assertFits(page) {
  const content = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(content <= page.viewportSize().width, `${content} px on a screen of ${page.viewportSize().width}`);
}

/** Saves a picture if KAYA_SCREENSHOTS names a folder. */
export async function picture(page, name) {
  if (KAYA_SCREENSHOTS) await page.screenshot({ path: join(KAYA_SCREENSHOTS, `${name}.png`), fullPage: true });
}
