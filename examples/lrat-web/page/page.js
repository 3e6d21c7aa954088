// Takes the two files, and shows what the worker says of them.

const verdicts = {
  waiting: "",
  checking: "Checking…",
  accepted: "Accepted: the formula is unsatisfiable",
  rejected: "Rejected",
  failed: "The check did not finish",
};

const chosen = {};
let worker;

function show({ state, details = "", milliseconds }) {
  const verdict = document.querySelector("#verdict");
  verdict.dataset.state = state;
  verdict.textContent = verdicts[state];
  document.querySelector("#details").textContent = details;
  document.querySelector("#time").textContent = milliseconds ? `${milliseconds.toFixed(0)} ms` : "";
}

function take(files) {
  for (const file of files) chosen[/\.(cnf|dimacs)$/i.test(file.name) ? "formula" : "proof"] = file;
  const { formula, proof } = chosen;
  document.querySelector("#files").textContent =
    `Formula: ${formula?.name ?? "none yet"}. Proof: ${proof?.name ?? "none yet"}.`;
  if (!formula || !proof) return show({ state: "waiting" });

  show({ state: "checking" });
  worker?.terminate();
  worker = new Worker("worker.js");
  worker.onmessage = ({ data }) => show(data);
  worker.onerror = () => show({ state: "failed", details: "worker.js did not load" });
  worker.postMessage([formula, proof]);
}

document.querySelector("input").onchange = ({ target }) => take(target.files);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  take(event.dataTransfer.files);
};
