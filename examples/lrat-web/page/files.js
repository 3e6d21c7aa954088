// The files that the page holds: what each is, which ones a new choice replaces, and whether they have changed.

import { contents, identify, unusable } from "./identify.js";

/**
 * A file that was chosen. It has `file`, `contents` and `checksum` unless it has a `problem`.
 * @typedef {import("./identify.js").Identity & { name: string, file?: File, contents?: Blob, checksum?: number }} Entry
 */

/**
 * @param {File} file
 * @returns {Promise<Entry>}
 */
export async function examine(file) {
  const { name } = file;
  try {
    // The checksum comes first, so that it shows a change during any later read.
    const entry = { name, file, checksum: await checksum(file), contents: await contents(file) };
    return { ...entry, ...(await identify(entry.contents)) };
  } catch {
    return { name, ...unusable("It cannot be read. It may be a folder, or still being written. Choose it again.") };
  }
}

/**
 * What is dropped can be looked at only during the event, so this does not wait before it does.
 * @param {DataTransfer} dropped
 * @returns {(Entry | Promise<Entry>)[]}
 */
export function examineDropped(dropped) {
  const items = [...dropped.items].filter(({ kind }) => kind === "file");
  if (items.length === 0) {
    return [{ name: "What you dropped", ...unusable("It is text or a link. Save it as a file, and choose that.") }];
  }
  return items.map((item) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return examine(item.getAsFile());
    return { name: entry.name, ...unusable("It is a folder. Choose the formula and the proof inside it.") };
  });
}

/**
 * A choice replaces the files of the kinds and of the names that it has, and those that were of no use.
 * The entries that stay are copies, since `markChanged` may still be at work on those of the last choice.
 * @param {Entry[]} held
 * @param {Entry[]} chosen
 * @returns {{ held: Entry[], replaced: Entry[] }}
 */
export function replace(held, chosen) {
  const stays = ({ kind, name }) =>
    kind !== "other" && !chosen.some((entry) => entry.kind === kind || entry.name === name);
  const kept = held.filter(stays).map((entry) => ({ ...entry }));
  return { held: [...kept, ...chosen], replaced: held.filter((entry) => !stays(entry)) };
}

/**
 * Gives a problem to each entry whose file is no longer what was chosen, and says whether there is one.
 * Chromium refuses to read such a file. Firefox reads the new bytes, but reports the old size and date.
 * @param {Entry[]} entries
 * @returns {Promise<boolean>}
 */
export async function markChanged(entries) {
  let changed = false;
  for (const entry of entries.filter(({ problem }) => !problem)) {
    if ((await checksum(entry.file).catch(() => undefined)) === entry.checksum) continue;
    entry.problem = "It has changed or moved since you chose it. Choose it again.";
    changed = true;
  }
  return changed;
}

/**
 * FNV-1a. The browser's own digests cannot take a file in pieces, and need HTTPS.
 * @param {File} file
 * @returns {Promise<number>}
 */
async function checksum(file) {
  const reader = file.stream().getReader();
  let sum = 0x811c9dc5;
  for (let bytes; (bytes = (await reader.read()).value); ) {
    for (let index = 0; index < bytes.length; index++) sum = Math.imul(sum ^ bytes[index], 0x01000193);
  }
  return sum;
}
