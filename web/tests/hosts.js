// The two hosts of the pages: a real `kaya serve` behind a line that can be cut, and a plain file host.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { createServer as httpServer } from "node:http";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const SITE = fileURLToPath(new URL("../../target/dist/web", import.meta.url));

export function siteBytes() {
  const files = readdirSync(SITE, { recursive: true }).filter((name) => extname(name));
  return files.reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "kaya-"));
  /** While this is set, new connections go nowhere. */
  isDead = false;
  #pipes = [];

  static async start(flags = () => []) {
    const server = new Server();
    server.flags = ["serve", "--port", "0", "--data", server.folder, ...flags(server.folder)];
    await server.#run();
    server.home = `${await listen(createServer((near) => server.#join(near)))}/`;
    server.strangersHome = `${await listen(createServer((near) => server.#join(near, "127.0.0.2")))}/`;
    return server;
  }

  async #run() {
    this.process = spawn(process.env.KAYA, this.flags, { stdio: ["ignore", "pipe", "inherit"] });
    this.port = (await once(createInterface(this.process.stdout), "line"))[0].split(":").at(-1);
  }

  /** The server takes whoever comes from another address than its own for a visitor. */
  #join(near, localAddress) {
    near.on("error", () => {}).unref();
    if (this.isDead) return;
    const far = connect({ port: this.port, host: "127.0.0.1", localAddress }).on("error", () => near.destroy()).unref();
    near.pipe(far).pipe(near);
    near.on("data", (bytes) => bytes.includes("GET /api/socket") && this.#pipes.push([near, far]));
  }

  /** The pages' sockets carry nothing more, and neither end is told. */
  goSilent() {
    for (const [near, far] of this.#pipes.splice(0)) near.unpipe(far), far.unpipe(near);
  }

  async kill() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  async restart() {
    await this.kill();
    await this.#run();
  }

  async stop() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }
}

/** Serves the static site under a sub-path, with no header but the types that every host knows. */
export async function fileHost() {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const host = { isDown: false };
  const server = httpServer((request, response) => {
    if (host.isDown) return request.socket.destroy();
    try {
      const name = /^\/games\/five\/([\w/-]+\.\w+)?$/.exec(request.url)[1] ?? "index.html";
      const bytes = readFileSync(join(SITE, name));
      response.writeHead(200, { "Content-Type": types[extname(name)] ?? "application/octet-stream" }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  server.on("connection", (socket) => socket.unref());
  host.home = `${await listen(server)}/games/five/`;
  return host;
}
