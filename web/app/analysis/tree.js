// A tree of moves with their notes. Nothing here recurses, since a file's tree may be deep.

export class Node {
  /** @type {Node[]} The main line's comes first. */
  children = [];
  /** The moves that lead here. */
  ply = 0;
  /** @type {Node | undefined} The child that was visited last. */
  next;
  /** @type {number | undefined} Black's expected score in percent, once the engine has looked. */
  percent;

  /**
   * @param {Node} [parent]
   * @param {string | null} [point] Null is a pass.
   * @param {Notes | null} [notes]
   */
  constructor(parent, point = null, notes = null) {
    this.parent = parent;
    this.point = point;
    this.notes = notes;
    this.ply = parent ? parent.ply + 1 : 0;
    parent?.children.push(this);
  }

  /**
   * The node after a move, which is added if it is new.
   * @param {string | null} point
   * @returns {Node}
   */
  child(point) {
    return this.children.find((child) => child.point === point) ?? new Node(this, point);
  }

  /** @returns {Node[]} From the root to here. */
  path() {
    const path = [];
    for (let node = /** @type {Node | undefined} */ (this); node; node = node.parent) path.push(node);
    return path.reverse();
  }

  /** @returns {Node[]} The path, and then on as it was last walked. */
  line() {
    const line = this.path();
    for (let node = this.next ?? this.children[0]; node; node = node.next ?? node.children[0]) line.push(node);
    return line;
  }

  /** @returns {Generator<Node>} This node and all that follow, each before its children. */
  *walk() {
    for (const waiting = /** @type {Node[]} */ ([this]); waiting.length; ) {
      const node = /** @type {Node} */ (waiting.pop());
      yield node;
      for (let place = node.children.length; place--; ) waiting.push(node.children[place]);
    }
  }

  /**
   * @param {Partial<Notes>} change
   * @returns {void}
   */
  annotate(change) {
    const notes = { comment: "", labels: {}, ...this.notes, ...change };
    this.notes = notes.comment || Object.keys(notes.labels).length || notes.is_marked || notes.is_start ? notes : null;
  }
}

/** @type {(node: Node) => (string | null)[]} */
export const movesTo = (node) => node.path().slice(1).map(({ point }) => point);
/** @type {(root: Node) => FlatNode[]} */
export const flatten = (root) => Array.from(root.walk(), ({ ply, point, notes }) => [ply, point, notes]);

/**
 * @param {FlatNode[]} nodes
 * @returns {Node} The root.
 */
export function grow(nodes) {
  /** @type {Node[]} */
  const path = [];
  for (const [ply, point, notes] of nodes) path[ply] = new Node(path[ply - 1], point, notes);
  return path[0];
}
