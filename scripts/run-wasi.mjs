// @ts-check
// Runs a WASI program: node run-wasi.mjs PROGRAM.wasm [ARGUMENT...]
// It runs in a worker, because only a worker can be given a native stack deep enough for Lean code.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";
import { Worker, isMainThread, workerData } from "node:worker_threads";

if (isMainThread) {
  const options = { workerData: process.argv.slice(2), resourceLimits: { stackSizeMb: 1024 } };
  new Worker(new URL(import.meta.url), options).on("exit", (code) => (process.exitCode = code));
} else {
  /** @type {string[]} */
  const args = workerData;
  const wasi = new WASI({ version: "preview1", args, env: { ...process.env } });
  const module = new WebAssembly.Module(readFileSync(args[0]));
  process.exit(wasi.start(new WebAssembly.Instance(module, wasi.getImportObject())));
}
