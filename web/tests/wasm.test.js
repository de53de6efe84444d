// The engine as WebAssembly against the native brain. scripts/test-wasm builds both.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import test from "node:test";

const NODES = 100_000;
const MOVES = [[6, 6], [6, 3], [8, 5], [8, 4], [6, 1], [7, 3]];
const module = new WebAssembly.Module(readFileSync(process.env.KAYA_WASM));

async function native(rule) {
  const brain = spawn(process.env.KAYA_BRAIN);
  const stones = MOVES.map(([x, y], n) => `${x},${y},${1 + (n % 2)}`);
  brain.stdin.write(["START 15", `INFO rule ${rule}`, `INFO max_node ${NODES}`, "BOARD", ...stones, "DONE\n"].join("\n"));
  let last;
  for await (const line of createInterface(brain.stdout)) {
    if (/^\d+,\d+$/.test(line)) {
      brain.stdin.end();
      const [, score, nodes] = last.match(/ ev (-?\d+) n (\d+) /);
      return { move: line, score: Number(score), nodes: BigInt(nodes) };
    }
    last = line;
  }
}

test("the module needs nothing from its host", () => {
  assert.deepEqual(WebAssembly.Module.imports(module), []);
});

for (const rule of [0, 1, 4, 8, 9]) {
  test(`rule ${rule} gives the native move, score and nodes`, async () => {
    const kaya = new WebAssembly.Instance(module).exports;
    assert.ok(kaya.start(rule, 15) && MOVES.every(([x, y]) => kaya.play(x, y)));
    const nodes = kaya.search(NODES);
    assert.ok(nodes >= NODES);
    assert.deepEqual({ move: `${kaya.best_x()},${kaya.best_y()}`, score: kaya.score(), nodes }, await native(rule));
  });
}
