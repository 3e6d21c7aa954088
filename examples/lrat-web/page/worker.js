// Runs one check, away from the page's thread.

onmessage = async ({ data: files }) => {
  let details = "";
  try {
    const bytes = (start, length) => new Uint8Array(checker.memory.buffer, start >>> 0, length >>> 0);
    const show = (start, length) => (details += new TextDecoder().decode(bytes(start, length)));
    const response = await fetch("lrat_web.wasm");
    if (!response.ok) throw "lrat_web.wasm did not load. Build it, and copy it beside index.html.";
    const module = await WebAssembly.instantiateStreaming(response, { page: { show } });
    const checker = module.instance.exports;

    const began = performance.now();
    for (const [index, file] of files.entries()) {
      const contents = new Uint8Array(await file.arrayBuffer());
      bytes(checker.reserve(index, contents.length), contents.length).set(contents);
    }
    const state = checker.refute() ? "accepted" : "rejected";
    postMessage({ state, details, milliseconds: performance.now() - began });
  } catch (error) {
    const cause = `${details}\n${error}`.trim();
    const advice = /memory/i.test(cause) ? "The browser ran out of memory. Try the command lrat-check.\n" : "";
    postMessage({ state: "failed", details: advice + cause });
  }
};
