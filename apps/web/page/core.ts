import load, { type Module } from "cairn-core";
import type { DroppedFile, Notice, DrawnImage, Size, View, World } from "./messages";

export interface DrawRequest extends Size {
  view: View;
  samples: number;
  lodPixels: number;
  depth: boolean;
  /** The most chunks of a published world to decode. Coarser ones stand in for the rest. */
  ration?: number;
}

/** `wanted` lists the packs of a published world that the frame lacked. */
export type Drawn = Pick<DrawnImage, "pixels" | "depth" | "milliseconds"> & { wanted: number[] };

/** Wraps the library, through core/exports.cpp. Its errors are thrown. */
export class Core {
  private readonly listener: number;
  private drawingSince = 0;

  private constructor(
    private readonly module: Module,
    tell: (notice: Notice) => void,
  ) {
    this.listener = module.addFunction((text) => tell(JSON.parse(module.UTF8ToString(text)) as Notice), "vp");
  }

  static async load(tell: (notice: Notice) => void): Promise<Core> {
    // Left to itself, Emscripten fetches the module twice from a host that has no MIME type for WebAssembly.
    const response = await fetch("cairn.wasm");
    if (!response.ok) throw new Error(`cairn.wasm: the server answered with status ${response.status}`);
    return new Core(await load({ wasmBinary: await response.arrayBuffer() }), tell);
  }

  /** The files are read in place, on demand. A map's textures may be in any of their top folders. */
  open(files: DroppedFile[], path: string): void {
    const { FS, WORKERFS } = this.module;
    FS.mkdir("/dropped");
    FS.mount(WORKERFS, { blobs: files.map(({ path, file }) => ({ name: path, data: file })) }, "/dropped");
    FS.chdir("/dropped");
    const folders = new Set(files.map(({ path }) => path.slice(0, path.indexOf("/") + 1) || "."));
    this.call({ verb: "open", path, folders: [...folders] });
  }

  /** Pack 0 opens a published world. */
  supply(pack: number, bytes: Uint8Array): void {
    const address = this.module._malloc(bytes.length + 1);
    if (address === 0) throw new Error("there is not enough memory");
    try {
      this.module.HEAPU8.set(bytes, address);
      this.call({ verb: "supply", pack }, address, bytes.length);
    } finally {
      this.module._free(address);
    }
  }

  /** The answer has no world until the packs that it wants have been supplied. */
  describe(size: Size): { wanted: number[]; world?: World } {
    return this.call({ verb: "describe", ...size }) as { wanted: number[]; world?: World };
  }

  /** Returns null if the time ran out. The same request with `resume` then continues from there. */
  draw(request: DrawRequest, milliseconds: number, resume: boolean): Drawn | null {
    if (!resume) this.drawingSince = performance.now();
    const drawn = this.call({ verb: "draw", ...request, milliseconds, resume }) as {
      wanted: number[];
      pixels: number;
      depth: number;
    } | null;
    if (!drawn) return null;
    const copy = (address: number): ArrayBuffer =>
      this.module.HEAPU8.buffer.slice(address, address + 4 * request.width * request.height);
    return {
      wanted: drawn.wanted,
      pixels: new Uint8ClampedArray(copy(drawn.pixels)),
      depth: request.depth ? new Float32Array(copy(drawn.depth)) : null,
      milliseconds: performance.now() - this.drawingSince,
    };
  }

  private call(request: object, address = 0, size = 0): unknown {
    const types = ["string", "number", "number", "number"];
    const text = this.module.ccall("cairn_call", "string", types, [
      JSON.stringify(request),
      address,
      size,
      this.listener,
    ]);
    const answer = JSON.parse(text) as { value?: unknown; error?: string };
    if (answer.error !== undefined) throw new Error(answer.error);
    return answer.value;
  }
}
