// Runs one check, away from the page's thread.

onmessage = async ({ data: files }) => {
  let details = "";
  try {
    const bytes = (start, length) => new Uint8Array(checker.memory.buffer, start >>> 0, length >>> 0);
    const show = (start, length) => (details += new TextDecoder().decode(bytes(start, length)));
    const module = await WebAssembly.instantiateStreaming(fetch("lrat_web.wasm"), { page: { show } });
    const checker = module.instance.exports;

    const began = performance.now();
    for (const [index, file] of files.entries()) {
      bytes(checker.reserve(index, file.size), file.size).set(new Uint8Array(await file.arrayBuffer()));
    }
    const state = checker.refute() ? "accepted" : "rejected";
    postMessage({ state, details, milliseconds: performance.now() - began });
  } catch (error) {
    postMessage({ state: "failed", details: `${details}\n${error}`.trim() });
  }
};
