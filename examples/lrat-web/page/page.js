// Takes the files and has them checked. A verdict is shown only as long as it is about the files in the list.

import { examine, examineDropped, markChanged, replace } from "./files.js";
import { showFiles, showVerdict } from "./view.js";

/** @typedef {import("./files.js").Entry} Entry */
/** @typedef {import("./view.js").Verdict} Verdict */

/** The files after the last choice. Choices apply in their order, however long each takes to read. */
let files = Promise.resolve({ held: [], replaced: [] });
/** Ends the work on the last choice, so that it shows nothing more. */
let work = new AbortController();

/** @param {(Entry | Promise<Entry>)[]} chosen */
async function take(chosen) {
  work.abort();
  const { signal } = (work = new AbortController());
  const show = (verdict) => signal.aborted || showVerdict(verdict);
  show({ state: "checking" });

  files = Promise.all([files, ...chosen]).then(([{ held }, ...entries]) => replace(held, entries));
  const { held, replaced } = await files;
  if (signal.aborted) return;
  showFiles(held, replaced);

  const verdict = obstacle(held) ?? (await check(held, signal));
  await markChanged(held);
  show(obstacle(held) ?? verdict);

  // Reading large files again takes time, and gets a twentieth of it at most.
  for (let pause = 1000; !signal.aborted; ) {
    await new Promise((later) => setTimeout(later, pause));
    const began = performance.now();
    if (!signal.aborted && (await markChanged(held))) show(obstacle(held));
    pause = Math.max(1000, 20 * (performance.now() - began));
  }
}

/**
 * What keeps these files from being checked, unless they are one formula and one proof.
 * @param {Entry[]} held
 * @returns {Verdict | undefined}
 */
function obstacle(held) {
  const problems = held.filter(({ problem }) => problem).map(({ name, problem }) => `${name}: ${problem}`);
  const missing = [];
  for (const kind of ["formula", "proof"]) {
    const count = held.filter((entry) => entry.kind === kind).length;
    if (count > 1) problems.push(`There are ${count} ${kind}s. Choose the one to check.`);
    if (count === 0) missing.push(kind);
  }
  if (problems.length > 0) return { state: "refused", details: problems.join("\n") };
  if (missing.length > 0) return { state: "waiting", details: `Now choose the ${missing[0]}.` };
}

/**
 * @param {Entry[]} held One formula and one proof.
 * @param {AbortSignal} signal
 * @returns {Promise<Verdict>}
 */
async function check(held, signal) {
  const [formula, proof] = ["formula", "proof"].map((kind) => held.find((entry) => entry.kind === kind));
  const worker = new Worker("worker.js");
  signal.onabort = () => worker.terminate();
  const verdict = await new Promise((answer) => {
    worker.onmessage = ({ data }) => answer(data);
    worker.onerror = () => answer({ state: "failed", details: "worker.js did not load." });
    worker.postMessage([formula.contents, proof.contents]);
  });
  worker.terminate();
  if (verdict.state !== "rejected") return verdict;
  const reason = verdict.details.replace(/^./, (initial) => initial.toUpperCase());
  const advice = proof.suspicion ?? "The formula may be unsatisfiable all the same.";
  return { ...verdict, details: `${reason}.\n${advice}` };
}

const input = document.querySelector("input");
document.querySelector("button").onclick = () => input.click();
input.onchange = () => {
  if (input.files.length > 0) take([...input.files].map(examine));
  // A browser reports no change if the same files are chosen again, whatever they now hold.
  input.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  take(examineDropped(event.dataTransfer));
};
showVerdict({ state: "waiting" });
