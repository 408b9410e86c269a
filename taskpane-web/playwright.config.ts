import { defineConfig } from "@playwright/test";
import type { Options } from "./tests/e2e/harness";

const patience = Number(process.env.CROSSFOOT_E2E_PATIENCE ?? 45_000);

// A journey runs in both hosts, unless its file is named `*.browser.spec.ts` or `*.excel.spec.ts`.
export default defineConfig<Options>({
  testDir: "tests/e2e",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // Nothing waits for a fixed time, so these matter only on a machine that is very busy.
  timeout: 180_000,
  expect: { timeout: patience },
  use: {
    actionTimeout: patience,
    locale: "en-US",
    screenshot: "only-on-failure",
    reducedMotion: "reduce",
  },
  projects: [
    {
      name: "browser",
      testIgnore: "*.excel.spec.ts",
      use: { host: "browser", viewport: { width: 1280, height: 760 } },
    },
    {
      name: "excel",
      testIgnore: "*.browser.spec.ts",
      use: { host: "excel", viewport: { width: 350, height: 760 } },
    },
  ],
});
