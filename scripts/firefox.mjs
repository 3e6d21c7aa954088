// Drives one tab of a headless Firefox, through its protocol Marionette.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createConnection } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const preferences = {
  "marionette.port": 0,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

/**
 * Starts Firefox and lends its tab to `use`.
 * @template T
 * @param {(tab: import("./chromium.mjs").Tab) => Promise<T>} use
 * @returns {Promise<T>}
 */
export async function withFirefox(use) {
  const profile = mkdtempSync(join(tmpdir(), "lungo-firefox-"));
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  const flags = ["--headless", "--marionette", "--no-remote", "--profile", profile];
  const browser = spawn("firefox", flags, { stdio: ["ignore", "pipe", "ignore"] });
  await once(browser, "spawn");
  const exited = once(browser, "exit");
  try {
    const send = connect(await portOf(browser.stdout));
    await send("WebDriver:NewSession", { timeouts: { script: 600_000 } });
    return await use({
      send,
      open: (url) => send("WebDriver:Navigate", { url }),
      evaluate: (call) => send("WebDriver:ExecuteScript", { script: `return (${call})()`, args: [] }),
      async choose(...paths) {
        const input = await send("WebDriver:FindElement", { using: "css selector", value: "input[type=file]" });
        await send("WebDriver:ElementSendKeys", { id: Object.values(input)[0], text: paths.join("\n") });
      },
    });
  } finally {
    browser.kill();
    await exited;
    rmSync(profile, { recursive: true, maxRetries: 10 });
  }
}

/**
 * @param {import("node:stream").Readable} log
 * @returns {Promise<number>}
 */
function portOf(log) {
  return new Promise((resolve, reject) =>
    createInterface(log)
      .on("line", (line) => /Listening on port \d+/.test(line) && resolve(Number(line.split(" ").pop())))
      .on("close", () => reject(new Error("Firefox ended before it listened"))),
  );
}

/**
 * The protocol's messages are JSON, each after its length in bytes and a colon.
 * @param {number} port
 * @returns {(method: string, params?: object) => Promise<any>}
 */
function connect(port) {
  const socket = createConnection(port, "127.0.0.1");
  const waiting = [];
  let unread = Buffer.alloc(0);
  socket.on("data", (bytes) => {
    unread = Buffer.concat([unread, bytes]);
    for (let start; (start = unread.indexOf(":") + 1); ) {
      const end = start + parseInt(unread.subarray(0, start));
      if (end > unread.length) break;
      const message = JSON.parse(unread.subarray(start, end));
      unread = unread.subarray(end);
      waiting[message[1]]?.(message);
    }
  });
  return async (method, params = {}) => {
    const message = JSON.stringify([0, waiting.length, method, params]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , error, result] = await new Promise((answer) => waiting.push(answer));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result?.value;
  };
}
