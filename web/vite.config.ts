import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the built page work from any folder.
  base: "./",
  // The engine is built beside the library, outside this folder.
  server: { host: "127.0.0.1", fs: { allow: [".", "../target/web"] } },
  worker: { format: "es" },
  build: { modulePreload: false },
});
