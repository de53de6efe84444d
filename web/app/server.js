// `kaya serve` as the host. The socket dials again whenever it drops, and repeats the calls that were open.

import { Calls, unwrap } from "./calls.js";
import { t } from "./language.js";
import { randomToken, recall, remember } from "./settings.js";

/** The server speaks every 1.5 s, so a silence this long means that the line is dead. */
const SILENCE_MS = 4000;
/** The server's limit, less room for the id. */
const LONGEST_REQUEST = 32_000;

const calls = new Calls();
/** @type {((isUp: boolean) => void)[]} */
const listeners = [];
/** @type {WebSocket | undefined} */
let socket;
let [timer, failures] = [0, 0];

/** @type {(message: object) => void} */
const send = (message) => void (socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)));

/**
 * @param {number} milliseconds
 * @param {() => void} action
 * @returns {void}
 */
function after(milliseconds, action) {
  clearTimeout(timer);
  timer = setTimeout(action, milliseconds);
}

/** @returns {void} */
function dial() {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/socket`);
  // A slow network gets longer to connect after each failure.
  after(SILENCE_MS * Math.min(1 + failures, 4), drop);
  socket.onclose = drop;
  socket.onopen = () => {
    send({ key: recall("key"), owner_key: recall("owner") });
    calls.open.forEach(({ request }, id) => send({ id, request }));
  };
  socket.onmessage = (event) => {
    if (failures > 0) listeners.forEach((listener) => listener(true));
    failures = 0;
    after(SILENCE_MS, drop);
    calls.receive(JSON.parse(event.data));
  };
}

/** @returns {void} */
function drop() {
  if (!socket) return;
  socket.onopen = socket.onclose = socket.onmessage = null;
  socket.close();
  listeners.forEach((listener) => listener(false));
  after(Math.min(250 * 2 ** failures++, 3000), dial);
}

/**
 * @param {object} request
 * @param {Blob} body
 * @returns {Promise<unknown>}
 */
async function post(request, body) {
  const response = await fetch("/api/file", { method: "POST", headers: { "Kaya-Request": JSON.stringify(request) }, body }).catch(() => {
    throw new Error(t("The server cannot be reached."));
  });
  return unwrap(response.ok ? await response.json() : { refusal: await response.text() });
}

/** @type {Host} */
export const host = {
  onLine: (listener) => void listeners.push(listener),
  async call(request, options) {
    if (options.file) return post(request, options.file);
    if (new Blob([JSON.stringify(request)]).size > LONGEST_REQUEST) throw new Error(t("This is too long to send."));
    return calls.add(request, options, (id) => {
      send({ id, request });
      return () => send({ stop: id });
    });
  },
};

/** @returns {boolean} Whether the address was the owner's link, whose secret it then no longer shows. */
function takeOwnerKey() {
  const key = /^#owner\/(\w+)/.exec(location.hash)?.[1];
  if (!key) return false;
  remember("owner", key);
  history.replaceState(null, "", "#analysis");
  return true;
}

if (!/^[\da-f]{32}$/.test(recall("key"))) remember("key", randomToken());
takeOwnerKey();
addEventListener("popstate", () => takeOwnerKey() && location.reload());
dial();
