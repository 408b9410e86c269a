import type { BrowserContext, LaunchOptions } from "@playwright/test";
import { createHash, X509Certificate } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Without one, Playwright uses its own. */
function installedChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CROSSFOOT_CHROMIUM || paths.find((path) => existsSync(path));
}

/** A browser that accepts this one certificate. No trust store is touched. */
export function launchOptions(certificate: string): LaunchOptions {
  const { publicKey } = new X509Certificate(readFileSync(certificate));
  const key = publicKey.export({ type: "spki", format: "der" });
  const pin = createHash("sha256").update(key).digest("base64");
  return {
    executablePath: installedChromium(),
    args: [`--ignore-certificate-errors-spki-list=${pin}`, "--disable-gpu", "--disable-quic"],
  };
}

/** Serves a pane that was just built in place of the binary's own, which saves building that. */
export async function servePaneFrom(folder: string, context: BrowserContext): Promise<void> {
  await context.route(/^https:\/\/localhost:\d+\/($|excel\.html|assets\/)/, (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill({ path: join(folder, pathname === "/" ? "index.html" : pathname) });
  });
}
