// Drives one tab of a headless Chromium, on files that are served from this process.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";

const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/**
 * @typedef {object} Tab
 * @property {(method: string, params?: object) => Promise<any>} send A command of the DevTools protocol.
 * @property {(call: () => unknown) => Promise<any>} evaluate Calls a function's source in the page.
 */

/**
 * Opens the first of `files` and lends the tab to `use`.
 * @template T
 * @param {Record<string, string>} files The path of each file, by the name under which it is served.
 * @param {(tab: Tab) => Promise<T>} use
 * @returns {Promise<T>}
 */
export async function withPage(files, use) {
  const served = new Map(Object.entries(files).map(([name, path]) => [`/${name}`, readFileSync(path)]));
  const server = createServer(({ url }, response) => {
    response.writeHead(served.has(url) ? 200 : 404, { "content-type": types[extname(url)] ?? "text/plain" });
    response.end(served.get(url));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const profile = mkdtempSync(join(tmpdir(), "lungo-chromium-"));
  const flags = [
    "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe", `--user-data-dir=${profile}`,
    "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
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
    await send("Page.navigate", { url: `http://127.0.0.1:${server.address().port}/${Object.keys(files)[0]}` });
    await evaluate(() => document.readyState === "complete" || new Promise((loaded) => (onload = loaded)));
    return await use({ send, evaluate });
  } finally {
    command("Browser.close");
    await exited;
    server.close();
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
