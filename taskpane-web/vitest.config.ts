import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { dir: "tests/unit", unstubGlobals: true, testTimeout: 30_000 },
});
