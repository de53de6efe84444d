// The small things that a browser remembers between visits.

/** @type {Map<string, string>} For browsers that allow no storage. */
const unsaved = new Map();

/**
 * @param {string} name
 * @returns {string}
 */
export function recall(name) {
  try {
    return unsaved.get(name) ?? localStorage.getItem(`kaya.1.${name}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} name
 * @param {string} value
 * @returns {void}
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`kaya.1.${name}`, value);
  } catch {
    unsaved.set(name, value);
  }
}

/** @returns {string} 128 random bits. */
export function randomToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
