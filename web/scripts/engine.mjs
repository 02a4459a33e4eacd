// Builds the engine, and says plainly what is missing if it cannot.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const TARGET = "wasm32-unknown-unknown";
const cwd = new URL("../engine", import.meta.url);

const asked = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { cwd, encoding: "utf8" });
if (asked.error || !existsSync(asked.stdout.trim())) {
  const first = asked.error ? "Rust is not installed. Get it from https://rustup.rs, and then run" : "Run";
  console.error(`The page needs Rust with its WebAssembly target. ${first}:\n\n    rustup target add ${TARGET}\n`);
  process.exit(1);
}
// These would outrank engine/.cargo/config.toml, which turns SIMD on and says where the result goes.
const { RUSTFLAGS, CARGO_TARGET_DIR, ...env } = process.env;
process.exit(spawnSync("cargo", ["build", "--release", "--locked"], { cwd, env, stdio: "inherit" }).status ?? 1);
