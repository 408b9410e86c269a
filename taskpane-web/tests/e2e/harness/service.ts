import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:https";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";

const BINARY = resolve(
  process.env.CROSSFOOT_BIN ?? join(import.meta.dirname, "../../../../target/debug/crossfoot"),
);

/** Runs a command of the real binary, and answers with what it printed. */
export async function crossfoot(...command: string[]): Promise<string> {
  return (await promisify(execFile)(BINARY, command, { maxBuffer: 1 << 28 })).stdout;
}

/** `crossfoot serve` over HTTPS, on a data folder that already has its certificate. */
export class Service {
  url = "";
  token = "";
  private process?: ChildProcess;

  constructor(readonly folder: string) {}

  /** Starts on a free port, or on the one that it had before. */
  async start(): Promise<void> {
    const port = this.url ? new URL(this.url).port : "0";
    const command = ["serve", "--json", "--no-open", "--port", port, "--data-dir", this.folder];
    const child = spawn(BINARY, command, { stdio: ["ignore", "pipe", "inherit"] });
    this.process = child;
    await once(child, "spawn");
    for await (const line of createInterface(child.stdout)) {
      ({ url: this.url, token: this.token } = JSON.parse(line) as { url: string; token: string });
      return;
    }
    throw new Error(`${BINARY} ended before it listened`);
  }

  /** Ends it without warning, as a crash would. */
  async stop(): Promise<void> {
    const child = this.process;
    this.process = undefined;
    if (child?.exitCode === null && child.kill("SIGKILL")) await once(child, "exit");
  }

  /** Calls a route under `/api/v1`, trusting this install's authority and no other. */
  async call<T>(method: string, route: string, body?: object): Promise<T> {
    const bytes = await this.download(method, route, body);
    return (bytes.length > 0 ? JSON.parse(bytes.toString()) : undefined) as T;
  }

  download(method: string, route: string, body?: object): Promise<Buffer> {
    const headers = { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" };
    const ca = readFileSync(join(this.folder, "authority.crt"));
    return new Promise((done, fail) => {
      request(`${this.url}/api/v1${route}`, { method, headers, ca }, (response) => {
        buffer(response).then((bytes) => {
          if ((response.statusCode ?? 500) < 300) done(bytes);
          else fail(new Error(`${method} ${route}: ${bytes.toString()}`));
        }, fail);
      })
        .on("error", fail)
        .end(body instanceof Uint8Array ? body : body && JSON.stringify(body));
    });
  }
}
