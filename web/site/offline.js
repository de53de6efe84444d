// The static site's service worker, which keeps all of its files. `scripts/dist web` puts it at the site's top,
// after a line that gives `EDITION` and `FILES`. A new edition takes over once every page of the old one is closed.

/* global EDITION, FILES */

/** @type {any} The type check knows only a window's scope. */
const scope = self;
const prefix = `kaya ${scope.registration.scope} `;
// @ts-expect-error: the build defines them.
const [name, files] = [prefix + EDITION, /** @type {string[]} */ (FILES)];

/** @returns {Promise<void>} */
async function keepFiles() {
  await (await caches.open(name)).addAll(files.map((file) => new Request(file, { cache: "no-cache" })));
}

/** @returns {Promise<void>} */
async function dropOldEditions() {
  for (const old of await caches.keys()) if (old.startsWith(prefix) && old !== name) await caches.delete(old);
  await scope.clients.claim();
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function respond(request) {
  return (await caches.match(request.url.replace(/\/index\.html/, "/"), { cacheName: name, ignoreSearch: true })) ?? fetch(request);
}

scope.oninstall = /** @param {any} event */ (event) => event.waitUntil(keepFiles());
scope.onactivate = /** @param {any} event */ (event) => event.waitUntil(dropOldEditions());
scope.onfetch = /** @param {any} event */ (event) => event.respondWith(respond(event.request));
