// Drives one tab of a headless Chromium, through the DevTools protocol.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * @typedef {object} Tab
 * @property {(method: string, params?: object) => Promise<any>} send A command of the browser's own protocol.
 * @property {(url: string) => Promise<void>} open Loads a page.
 * @property {(call: () => unknown) => Promise<any>} evaluate Calls a function's source in the page.
 * @property {(...paths: string[]) => Promise<void>} choose Chooses files in the page's file input.
 */

/**
 * Starts Chromium and lends a tab to `use`.
 * @template T
 * @param {(tab: Tab) => Promise<T>} use
 * @returns {Promise<T>}
 */
export async function withChromium(use) {
  const profile = mkdtempSync(join(tmpdir(), "lungo-chromium-"));
  const flags = [
    "--headless", "--disable-gpu", "--remote-debugging-pipe", `--user-data-dir=${profile}`,
    "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  // Chromium refuses to start its sandbox as root.
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const browser = spawn("chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const exited = once(browser, "exit");
  const command = connect(browser.stdio[3], browser.stdio[4]);
  try {
    const { targetId } = await command("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await command("Target.attachToTarget", { targetId, flatten: true });
    const send = (method, params) => command(method, params, sessionId);
    const evaluate = async (call) => {
      const params = { expression: `(${call})()`, awaitPromise: true, returnByValue: true };
      const { result, exceptionDetails } = await send("Runtime.evaluate", params);
      if (exceptionDetails) throw new Error(result.description);
      return result.value;
    };
    return await use({
      send,
      evaluate,
      async open(url) {
        await send("Page.navigate", { url });
        await evaluate(() => document.readyState === "complete" || new Promise((loaded) => (onload = loaded)));
      },
      async choose(...files) {
        const { result } = await send("Runtime.evaluate", { expression: 'document.querySelector("input[type=file]")' });
        await send("DOM.setFileInputFiles", { objectId: result.objectId, files });
      },
    });
  } finally {
    command("Browser.close");
    await exited;
    rmSync(profile, { recursive: true, maxRetries: 10 });
  }
}

/**
 * The protocol's messages are JSON, each ended by a NUL.
 * @param {import("node:stream").Writable} input
 * @param {import("node:stream").Readable} output
 * @returns {(method: string, params?: object, sessionId?: string) => Promise<any>}
 */
function connect(input, output) {
  const waiting = [];
  let unfinished = "";
  output.setEncoding("utf8").on("data", (text) => {
    const messages = (unfinished + text).split("\0");
    unfinished = messages.pop();
    for (const reply of messages.map((message) => JSON.parse(message))) waiting[reply.id]?.(reply);
  });
  return async (method, params, sessionId) => {
    input.write(`${JSON.stringify({ id: waiting.length, method, params, sessionId })}\0`);
    const { result, error } = await new Promise((answer) => waiting.push(answer));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
}
