// node test.mjs MODULE.wasm [FORMULA PROOF]: drops files on the page in Chromium, and checks what it
// says. Given a formula and its proof, it also prints the least of seven times that the page took for them.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { withPage } from "../../scripts/chromium.mjs";

const [module, ...timed] = process.argv.slice(2).map((path) => resolve(path));
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const data = (name) => beside(`../lrat-check/data/${name}`);
const page = ["index.html", "page.js", "worker.js"].map((name) => [name, beside(`page/${name}`)]);

await withPage({ ...Object.fromEntries(page), "lrat_web.wasm": module }, async ({ send, evaluate }) => {
  async function drop(...files) {
    await evaluate(() => delete document.querySelector("#verdict").dataset.state);
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await send("Input.dispatchDragEvent", { type, x: 300, y: 200, data: { items: [], files, dragOperationsMask: 1 } });
    }
    return evaluate(async () => {
      const [verdict, details, time] = ["#verdict", "#details", "#time"].map((id) => document.querySelector(id));
      const deadline = Date.now() + 120_000;
      while ((verdict.dataset.state ?? "checking") === "checking" && Date.now() < deadline) {
        await new Promise((later) => setTimeout(later, 20));
      }
      return { said: [verdict.textContent, details.textContent], milliseconds: parseInt(time.textContent) };
    });
  }

  const accepted = ["Accepted: the formula is unsatisfiable", ""];
  assert.deepEqual((await drop(data("pigeons.cnf"))).said, ["", ""]);
  assert.deepEqual((await drop(data("pigeons.lrat"))).said, accepted);
  assert.deepEqual((await drop(data("roomy.cnf"))).said, ["Rejected", "the proof does not refute the formula"]);
  assert.deepEqual((await drop(data("pigeons-binary.lrat"), data("pigeons.cnf"))).said, accepted);
  assert.match((await drop(beside("Cargo.toml"))).said[1], /^the proof is malformed/);

  if (timed.length > 0) {
    const times = [];
    while (times.length < 7) {
      const { said, milliseconds } = await drop(...timed);
      assert.deepEqual(said, accepted);
      times.push(milliseconds);
    }
    console.log(`${Math.min(...times)} ms`);
  }
});
