// Runs a conformance case that was built for wasm32-unknown-unknown in Chromium, and repeats its output
// and its exit code. `lean/tests/launch` is the other side.

import { withChromium } from "./chromium.mjs";
import { serve } from "./serve.mjs";

const files = { "blank.html": "/dev/null", "case.wasm": process.argv[2] };
const { streams, code } = await withChromium(async ({ open, evaluate }) => {
  await open(await serve(files));
  return evaluate(async () => {
    const streams = [[], []];
    const write = (stream, start, length) => {
      for (const byte of new Uint8Array(instance.exports.memory.buffer, start, length)) streams[stream].push(byte);
    };
    const exit = (code) => {
      throw { streams, code };
    };
    const { instance } = await WebAssembly.instantiateStreaming(fetch("case.wasm"), { page: { write, exit } });
    try {
      return { streams, code: instance.exports.main(0, 0) };
    } catch (end) {
      if (!(end instanceof Error)) return end;
      streams[1].push(...new TextEncoder().encode(`${end}\n`));
      return { streams, code: 134 };
    }
  });
});
process.stdout.write(Buffer.from(streams[0]));
process.stderr.write(Buffer.from(streams[1]));
process.exitCode = code;
