import { defineConfig } from "vite";

export default defineConfig({
  build: {
    // Office for Mac runs the pane in the system's Safari.
    target: ["es2022", "safari16"],
    // Served from this machine, so one large file costs nothing.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    assetsInlineLimit: 0,
    rolldownOptions: {
      input: ["index.html", "excel.html"],
      // Fluent UI marks its files with "use client", which matters only when rendering on a server.
      checks: { moduleLevelDirective: false, pluginTimings: false },
    },
  },
});
