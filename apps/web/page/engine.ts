// Fetches and compiles the library, once for all workers.

import { textOf } from "./messages";
import { download, DownloadError } from "./network";

/** The hash of a published site's viewer. */
export const VIEWER = document.querySelector<HTMLElement>("meta[name=cairn-world]")?.dataset.viewer;

/** With the hash in its address, no cache answers with a file of another release. */
export function viewerFile(name: string): URL {
  return new URL(VIEWER ? `${name}?v=${VIEWER}` : name, location.href);
}

/** A module whose one function returns a vector, and has an empty `try`. */
const PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 12, 1, 10, 0, 6, 64, 25, 11, 65, 0, 253, 15, 11,
];

let compiled: Promise<WebAssembly.Module> | null = null;
let hasFailed = false;

async function compile(): Promise<WebAssembly.Module> {
  if (typeof WebAssembly === "undefined" || !WebAssembly.validate(new Uint8Array(PROBE)))
    throw new Error("this browser is too old: the viewer needs WebAssembly with SIMD and exceptions");
  // Compiling from a stream would need the host to know the type of WebAssembly.
  const bytes = await download(viewerFile("cairn.wasm"), "cairn.wasm", hasFailed ? "reload" : "default");
  return WebAssembly.compile(bytes).catch((error: unknown) => {
    throw new DownloadError("cairn.wasm", `it is damaged or cut short (${textOf(error)})`);
  });
}

export function engine(): Promise<WebAssembly.Module> {
  return (compiled ??= compile().catch((error: unknown) => {
    compiled = null;
    hasFailed = true;
    throw error;
  }));
}
