// Writes the verdict and the list of files into the page.

/** @typedef {import("./files.js").Entry} Entry */

const verdicts = {
  waiting: "",
  checking: "Checking…",
  accepted: "Accepted: the formula is unsatisfiable",
  rejected: "Rejected",
  refused: "Not checked",
  failed: "The check did not finish",
};

/** @typedef {{ state: keyof typeof verdicts, details?: string, milliseconds?: number }} Verdict */

/** @type {(tag: string, textContent: string) => HTMLElement} */
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

/** @param {Verdict} verdict */
export function showVerdict({ state, details = "", milliseconds }) {
  const heading = document.querySelector("#verdict");
  heading.dataset.state = state;
  heading.textContent = verdicts[state];
  document.querySelector("#details").textContent = details;
  document.querySelector("#time").textContent = milliseconds === undefined ? "" : `${milliseconds.toFixed(0)} ms`;
  if (state !== "waiting" || details) document.querySelector("#result").scrollIntoView({ block: "nearest" });
}

/**
 * @param {Entry[]} held
 * @param {Entry[]} replaced
 */
export function showFiles(held, replaced) {
  const ofKind = (kind) => held.filter((entry) => entry.kind === kind);
  const chosenAgain = (old) => held.some(({ name }) => name === old.name);
  const groups = {
    "Cannot be used": ofKind("other"),
    Formula: ofKind("formula"),
    Proof: ofKind("proof"),
    "No longer used": replaced.filter((old) => !chosenAgain(old)),
  };
  const rows = Object.entries(groups).flatMap(([title, entries]) =>
    entries.length === 0 ? [] : [element("dt", title), ...entries.map(({ name }) => element("dd", name))],
  );
  document.querySelector("#files").replaceChildren(...rows);
}
