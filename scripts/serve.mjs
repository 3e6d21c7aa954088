// Serves a few files to a browser on this machine.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";

const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/**
 * Serves `files` until the process ends, and gives the address of the first.
 * @param {Record<string, string>} files The path of each file, by the name under which it is served.
 * @returns {Promise<string>}
 */
export async function serve(files) {
  const served = new Map(Object.entries(files).map(([name, path]) => [`/${name}`, readFileSync(path)]));
  const server = createServer(({ url }, response) => {
    response.writeHead(served.has(url) ? 200 : 404, { "content-type": types[extname(url)] ?? "text/plain" });
    response.end(served.get(url));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/${Object.keys(files)[0]}`;
}
