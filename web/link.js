// The page's line to the server, and what it remembers between visits.

/** The server speaks at least every 20 s, so a longer silence means that the line is dead. */
const SILENCE_MS = 50_000;
/** @type {Map<string, string>} For browsers that allow no storage. */
const unsaved = new Map();

/**
 * @param {string} name
 * @returns {string}
 */
export function recall(name) {
  try {
    return localStorage.getItem(`kaya.1.${name}`) ?? unsaved.get(name) ?? "";
  } catch {
    return unsaved.get(name) ?? "";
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

/**
 * Gets JSON, or posts `body`. A refusal is thrown with the server's words.
 * @template T
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<T>}
 */
export async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body && post).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function cause(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * A connection to one table. It dials again whenever it drops, until it is closed.
 * @template Message
 */
export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  #failures = 0;

  /**
   * @param {string} table
   * @param {(message: Message) => void} onMessage
   * @param {() => void} onDrop
   */
  constructor(table, onMessage, onDrop) {
    this.table = table;
    this.onMessage = onMessage;
    this.onDrop = onDrop;
    this.#dial();
  }

  /** @returns {void} */
  #dial() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/tables/${this.table}`);
    this.#socket = socket;
    this.#after(SILENCE_MS, () => this.#drop());
    socket.onopen = () => this.send({ type: "hello", key: recall(`key.${this.table}`) });
    socket.onclose = () => this.#drop();
    socket.onmessage = (event) => {
      this.#failures = 0;
      this.#after(SILENCE_MS, () => this.#drop());
      this.onMessage(JSON.parse(event.data));
    };
  }

  /** @returns {void} */
  #drop() {
    this.close();
    this.onDrop();
    this.#after(Math.min(250 * 2 ** this.#failures++, 5000), () => this.#dial());
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} action
   * @returns {void}
   */
  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }

  /**
   * @param {object} message
   * @returns {void}
   */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** @returns {void} */
  close() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }
}
