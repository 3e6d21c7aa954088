// Tells a formula from a proof by its first bytes. Whether either is well formed is for the checker to say.

/**
 * @typedef {object} Identity
 * @property {"formula" | "proof" | "other"} kind
 * @property {string} [problem] Why the file cannot be checked, and what to do about it.
 * @property {string} [suspicion] What may be wrong with the file, should the checker reject it.
 */

/** Files that hold other files, by their first bytes in hexadecimal. */
const archives = {
  "compressed with gzip": /^1f8b/,
  "compressed with bzip2": /^425a683/,
  "compressed with xz": /^fd377a585a00/,
  "compressed with LZMA": /^5d0000/,
  "compressed with Zstandard": /^28b52ffd/,
  "compressed with LZ4": /^04224d18/,
  "a ZIP archive": /^504b0304/,
  "a 7-Zip archive": /^377abcaf271c/,
  "a tar archive": /^.{514}7573746172/,
};

const askForLrat = "Have the solver write LRAT, as with cadical --lrat.";

/** @type {(problem: string) => Identity} */
export const unusable = (problem) => ({ kind: "other", problem });

/** @type {(blob: Blob) => Promise<Uint8Array>} */
const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

/**
 * The file as the checker takes it. Text in UTF-16, which Windows PowerShell writes, becomes UTF-8.
 * @param {Blob} file
 * @returns {Promise<Blob>}
 */
export async function contents(file) {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[await bytesOf(file.slice(0, 2))];
  return encoding ? new Blob([new TextDecoder(encoding).decode(await file.arrayBuffer())]) : file;
}

/**
 * @param {Blob} file As `contents` gives it.
 * @param {number} length How many bytes to look at. More are read if comments fill them.
 * @returns {Promise<Identity>}
 */
export async function identify(file, length = 1 << 16) {
  const bytes = await bytesOf(file.slice(0, length));
  const hex = Array.from(bytes.subarray(0, 512), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const archive = Object.keys(archives).find((name) => archives[name].test(hex));
  if (archive) return unusable(`It is ${archive}. Unpack it, and choose what it holds.`);

  const text = new TextDecoder().decode(bytes);
  if (/^[ad]/.test(text) && /[\0-\x08\x0e-\x1f\ufffd]/.test(text)) {
    // A step of DRAT has one zero, at its end. One of LRAT has hints after its first zero, which can be any bytes.
    const likeDrat = /\0[ad]/.test(text) && !/\0[^ad]/.test(text);
    return { kind: "proof", suspicion: likeDrat ? `The proof looks like binary DRAT. ${askForLrat}` : undefined };
  }
  if (/\r./.test(text) && !text.includes("\n") && /^[\dcp]/.test(text)) {
    return unusable("Its lines end with a carriage return alone. Save it with Unix or Windows line ends.");
  }

  const lines = text.split("\n");
  const first = lines.findIndex((line) => /^\s*[^c\s]/.test(line));
  const body = first < 0 ? "" : lines.slice(first).join("\n").trimStart();
  return body.length < 1000 && length < file.size ? identify(file, length * 8) : identifyText(body);
}

/**
 * @param {string} body A text from its first line that is neither blank nor a comment.
 * @returns {Identity}
 */
function identifyText(body) {
  if (body === "") {
    return unusable(
      "It is empty, or has only comments. A solver leaves an empty proof if it is stopped early, " +
        "and may if the formula is satisfiable.",
    );
  }
  if (/^p\s+\w*cnf\b/.test(body)) return { kind: "formula" };
  if (/^s [A-Z]+\s/.test(body)) return unusable(`It is what a solver printed, and not its proof. ${askForLrat}`);
  if (/^(d )?(-?[1-9]\d*[ \t]+)*0[ \t\r]*\n/.test(body)) {
    return unusable(
      `It looks like a DRAT proof. ${askForLrat} If it is a formula, it lacks the line "p cnf VARIABLES CLAUSES".`,
    );
  }
  if (/^\d+([ \t]+[-\dd]|[ \t]*$)/.test(body)) return { kind: "proof" };
  return unusable('It is neither a DIMACS formula, which begins with "p cnf", nor an LRAT proof.');
}
