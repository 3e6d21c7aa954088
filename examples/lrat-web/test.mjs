// node test.mjs MODULE.wasm [FORMULA PROOF]: gives files to the page in Chromium and Firefox, and checks what it
// says. Given a formula and its proof, it also prints the least of seven times that Chromium took for them.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { withChromium } from "../../scripts/chromium.mjs";
import { withFirefox } from "../../scripts/firefox.mjs";
import { serve } from "../../scripts/serve.mjs";

const [module, ...timed] = process.argv.slice(2).map((path) => resolve(path));
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const scripts = readdirSync(beside("page")).filter((name) => name.endsWith(".js"));
const sources = Object.fromEntries(["index.html", ...scripts].map((name) => [name, beside(`page/${name}`)]));
const address = await serve({ ...sources, "lrat_web.wasm": module });

const [formula, roomy, proof, binary] = ["pigeons.cnf", "roomy.cnf", "pigeons.lrat", "pigeons-binary.lrat"].map(
  (name) => beside(`../lrat-check/data/${name}`),
);
const text = (path) => readFileSync(path, "utf8");
const folder = mkdtempSync(join(tmpdir(), "lrat-web-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

function save(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

const accepted = /^Accepted: the formula is unsatisfiable\n$/;
const notRefuted = /^Rejected\nThe proof does not refute the formula\./;

/** The page in a tab. What it says is the verdict, a newline and the details. */
function pageIn(tab) {
  const read = () =>
    tab.evaluate(() => {
      const [verdict, details, time] = ["#verdict", "#details", "#time"].map((id) => document.querySelector(id));
      const files = [...document.querySelector("#files").children].map((row) => row.textContent);
      const said = `${verdict.textContent}\n${details.textContent}`;
      return { state: verdict.dataset.state, said, files, time: time.textContent };
    });
  async function until(condition) {
    for (const deadline = Date.now() + 120_000; Date.now() < deadline; ) {
      const shown = await read();
      if (condition(shown)) return shown;
      await new Promise((later) => setTimeout(later, 50));
    }
    assert.fail(`the page still says: ${(await read()).said}`);
  }
  /** Waits for an answer to this very action, and not one that was left from the last. */
  async function after(action) {
    await tab.evaluate(() => delete document.querySelector("#verdict").dataset.state);
    await action();
    return until(({ state }) => state && state !== "checking");
  }
  async function drag(data) {
    const event = { x: 100, y: 100, data: { items: [], dragOperationsMask: 1, ...data } };
    for (const type of ["dragEnter", "dragOver", "drop"]) await tab.send("Input.dispatchDragEvent", { type, ...event });
  }
  return {
    ...tab,
    until,
    choose: (...files) => after(() => tab.choose(...files)),
    drop: (...files) => after(() => drag({ files })),
    dropText: (data) => after(() => drag({ items: [{ mimeType: "text/plain", data }] })),
  };
}

const says = async (answer, expected) => assert.match((await answer).said, expected);

const inBoth = {
  async "a proof is accepted for its formula, and for no other"({ choose }) {
    await says(choose(formula), /^\nNow choose the proof/);
    await says(choose(proof), accepted);
    const { said, files } = await choose(roomy);
    assert.match(said, notRefuted);
    assert.deepEqual(files, ["Formula", "roomy.cnf", "Proof", "pigeons.lrat", "No longer used", "pigeons.cnf"]);
    await says(choose(binary, formula), accepted);
  },

  async "the same files are read anew when they are chosen again"({ choose }) {
    const path = save("again.cnf", text(formula));
    await says(choose(path, proof), accepted);
    save("again.cnf", text(roomy));
    await says(choose(path, proof), notRefuted);
  },

  async "a verdict is withdrawn when a file changes"({ choose, until }) {
    const path = save("edited.cnf", text(formula));
    await says(choose(path, proof), accepted);
    save("edited.cnf", text(roomy));
    await says(until(({ state }) => state !== "accepted"), /^Not checked\nedited.cnf: It has changed/);
    await says(choose(proof), /^Not checked\nedited.cnf: It has changed/);
    await says(choose(path), notRefuted);
  },

  async "a formula that changed is not checked from memory"({ choose }) {
    await choose(save("early.cnf", text(formula)));
    save("early.cnf", text(roomy));
    await says(choose(proof), /^Not checked\nearly.cnf: It has changed/);
  },

  async "files are told apart by content"({ choose }) {
    await says(choose(save("proof.cnf", text(proof)), save("formula.lrat", text(formula))), accepted);
    await says(choose(save("roomy.txt", text(roomy)), proof), notRefuted);
  },

  async "two formulas or two proofs get no verdict"({ choose }) {
    const { said, files } = await choose(roomy, formula, proof);
    assert.match(said, /^Not checked\nThere are 2 formulas/);
    assert.deepEqual(files, ["Formula", "roomy.cnf", "pigeons.cnf", "Proof", "pigeons.lrat"]);
    await says(choose(proof), /^Not checked\nThere are 2 formulas/);
    await says(choose(formula), accepted);
    await says(choose(proof, binary), /^Not checked\nThere are 2 proofs/);
  },
};

const inChromium = {
  async "text is accepted as editors and SATLIB save it"({ drop }) {
    const forms = [
      (text) => `\ufeff${text}`,
      (text) => `\ufeff${text.replace(/^c.*\n/, "")}`,
      (text) => ` \r\n${text.replaceAll("\n", " \r\n").trim()}`,
      (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
      (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
      (text) => Buffer.from(`c caf\xe9\n${text}`, "latin1"),
      (text) => "c a long preamble\n".repeat(5000) + text,
    ];
    for (const form of forms) {
      await says(drop(save("saved.cnf", form(text(formula))), save("saved.lrat", form(text(proof)))), accepted);
    }
    await says(drop(save("satlib.cnf", `${text(formula)}%\n0\n\n`)), accepted);
  },

  async "a proof that is cut short is named so"({ drop }) {
    await drop(formula);
    await says(drop(save("short.lrat", text(proof).replace(/.*\n$/, ""))), /^Rejected\n.*before the empty clause/);
    await says(drop(save("cut.lrat", text(proof).slice(0, 16))), /^Rejected\n.*middle of a step/);
    await says(drop(save("cut.bin", readFileSync(binary).subarray(0, -1))), /^Rejected\n.*middle of a step/);
    await says(drop(save("drat.bin", "a\x03\0a\x05\0a\0")), /^Rejected\n.*\n.*binary DRAT/);
  },

  async "whatever cannot be used ends the verdict, and is named with its cause"({ drop, dropText }) {
    mkdirSync(join(folder, "results"));
    const cases = [
      [save("empty.lrat", ""), /empty.lrat: It is empty/],
      [save("roomy.cnf.gz", gzipSync(text(roomy))), /roomy.cnf.gz: It is compressed with gzip/],
      [save("xz.cnf", Buffer.from("fd377a585a000004", "hex")), /xz.cnf: It is compressed with xz/],
      [save("<b>paper.pdf", "%PDF-1.7\n"), /<b>paper.pdf: It is neither/],
      [save("notes", "about the pigeons\n"), /notes: It is neither/],
      [save("log.lrat", "c solving\ns UNSATISFIABLE\n"), /log.lrat: It is what a solver printed/],
      [save("drat.lrat", "18 -19 0\nd 1 2 0\n0\n"), /drat.lrat: It looks like a DRAT proof/],
      [save("mac.cnf", text(formula).replaceAll("\n", "\r")), /mac.cnf: Its lines end with a carriage return/],
      [join(folder, "results"), /results: It is a folder/],
    ];
    await says(drop(formula, proof), accepted);
    for (const [path, cause] of cases) await says(drop(path), new RegExp(`^Not checked\n${cause.source}`));
    await says(dropText("p cnf 1 0"), /^Not checked\n.*text or a link/);
    await says(drop(formula, proof, cases[0][0]), /^Not checked\nempty.lrat/);
    await says(drop(proof), accepted);
  },

  async "a file replaces its namesake, whatever either holds"({ choose }) {
    mkdirSync(join(folder, "later"));
    const first = save("f.cnf", text(formula));
    await says(choose(first, proof), accepted);
    await says(choose(save("later/f.cnf", "")), /^Not checked\nf.cnf: It is empty/);
    const { said, files } = await choose(proof);
    assert.match(said, /^\nNow choose the formula/);
    assert.deepEqual(files, ["Proof", "pigeons.lrat", "No longer used", "f.cnf"]);
    await says(choose(first), accepted);
    await says(choose(save("later/f.cnf", text(proof))), /^\nNow choose the formula/);
  },

  async "a change is shown though the watch of an earlier choice saw it first"({ choose, evaluate, until }) {
    await says(choose(save("watched.cnf", text(formula)), proof), accepted);
    // The watch's next read of the formula is held back. It fails after the next choice, as if the file had changed.
    await evaluate(async () => {
      const { stream } = Blob.prototype;
      window.fail = await new Promise((hold) => {
        Blob.prototype.stream = function () {
          if (this.name !== "watched.cnf") return stream.call(this);
          Blob.prototype.stream = stream;
          return new ReadableStream({ start: (reading) => hold(() => reading.error()) });
        };
      });
    });
    await says(choose(proof), accepted);
    await evaluate(() => fail());
    save("watched.cnf", text(roomy));
    await says(until(({ state }) => state !== "accepted"), /^Not checked\nwatched.cnf: It has changed/);
  },

  async "the answer to an earlier choice does not show after a later one"({ choose, evaluate }) {
    await choose(formula);
    // The worker's answer is held back, and handed over after the next choice.
    await evaluate(() => {
      window.held = new Promise((hold) => {
        window.Worker = class extends Worker {
          set onmessage(handler) {
            super.onmessage = (event) => hold({ release: () => handler(event) });
          }
        };
      });
      const files = new DataTransfer();
      files.items.add(new File(["p cnf 1 2\n1 0\n-1 0\n"], "formula"));
      files.items.add(new File(["3 0 1 2 0\n"], "proof"));
      document.dispatchEvent(new DragEvent("drop", { dataTransfer: files }));
      return held.then(() => {});
    });
    await says(choose(roomy, formula), /^Not checked/);
    const verdicts = await evaluate(async () => {
      const seen = [];
      const verdict = document.querySelector("#verdict");
      new MutationObserver(() => seen.push(verdict.textContent)).observe(verdict, { childList: true });
      (await held).release();
      await new Promise((later) => setTimeout(later, 1000));
      return seen;
    });
    assert.deepEqual(verdicts, []);
  },

  async "the button opens the file dialog"({ evaluate }) {
    const opened = await evaluate(() => {
      let opened = false;
      document.querySelector("input").onclick = () => !(opened = true);
      document.querySelector("button").click();
      return opened;
    });
    assert(opened);
  },

  async "a check that cannot finish says why"({ open, drop }) {
    const huge = save("huge.cnf", "p cnf 2147483647 2\n2147483647 0\n-2147483647 0\n");
    await says(drop(huge, save("huge.lrat", "3 0 1 2 0\n")), /^The check did not finish\n.*ran out of memory/);
    await open(await serve(sources));
    await says(drop(formula, proof), /^The check did not finish\nlrat_web.wasm did not load/);
  },

  async "on a phone, long names wrap and the verdict is in view"({ send, choose, evaluate }) {
    const long = (extension, contents) => save(`${"pigeons_".repeat(28)}.${extension}`, contents);
    const choices = [[long("cnf", text(formula)), long("lrat", text(proof))], [long("gz", gzipSync(""))]];
    for (const [width, height] of [[320, 480], [568, 240]]) {
      await send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 2, mobile: true });
      for (const files of choices) {
        await evaluate(() => scrollTo(0, document.body.scrollHeight));
        await choose(...files);
        const { top, bottom, pageWidth } = await evaluate(() => {
          const { top, bottom } = document.querySelector("#verdict").getBoundingClientRect();
          return { top, bottom, pageWidth: document.documentElement.scrollWidth };
        });
        assert.equal(pageWidth, width);
        assert(top >= 0 && bottom <= height, `the verdict is at ${top} to ${bottom} of ${height}`);
      }
    }
    await send("Emulation.clearDeviceMetricsOverride");
  },
};

async function run(browser, tab, tests) {
  for (const [name, test] of Object.entries(tests)) {
    try {
      await tab.open(address);
      await test(pageIn(tab));
      console.log(`ok: ${browser}: ${name}`);
    } catch (error) {
      console.error(`FAILED: ${browser}: ${name}\n`, error);
      process.exitCode = 1;
    }
  }
}

await withChromium(async (tab) => {
  await run("Chromium", tab, { ...inBoth, ...inChromium });
  if (timed.length === 0) return;
  await tab.open(address);
  const times = [];
  while (times.length < 7) {
    const { said, time } = await pageIn(tab).drop(...timed);
    assert.match(said, accepted);
    times.push(parseInt(time));
  }
  console.log(`${Math.min(...times)} ms`);
});
await withFirefox((tab) => run("Firefox", tab, inBoth));
