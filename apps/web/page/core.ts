import load, { type Module } from "cairn-core";
import type { Columns, FileSource, FrameRequest, Notice, Reply, Strip, World } from "./messages";

/** Wraps the library, through core/exports.cpp. Its errors are thrown. */
export class Core {
  private readonly listener: number;

  private constructor(
    private readonly module: Module,
    tell: (notice: Notice) => void,
  ) {
    this.listener = module.addFunction((text) => tell(JSON.parse(module.UTF8ToString(text)) as Notice), "vp");
  }

  static async load(compiled: WebAssembly.Module, tell: (notice: Notice) => void): Promise<Core> {
    const module = await new Promise<Module>((resolve, reject) => {
      load({
        instantiateWasm: (imports, done) => void WebAssembly.instantiate(compiled, imports).then(done, reject),
      }).then(resolve, reject);
    });
    return new Core(module, tell);
  }

  get memory(): number {
    return this.module.HEAPU8.length;
  }

  /** The files are read in place, on demand. A map's textures may be in any of their top folders. */
  openFiles({ files, ...rest }: FileSource): Reply<World> {
    const { FS, WORKERFS } = this.module;
    FS.mkdir("/dropped");
    FS.mount(WORKERFS, { blobs: files.map(({ path, file }) => ({ name: path, data: file })) }, "/dropped");
    FS.chdir("/dropped");
    const folders = new Set(files.map(({ path }) => path.slice(0, path.indexOf("/") + 1) || "."));
    return this.call({ ...rest, verb: "openFiles", folders: [...folders] });
  }

  supply(path: string, bytes: ArrayBuffer): Reply<null> {
    const address = this.module._malloc(bytes.byteLength + 1) >>> 0;
    if (address === 0) throw new Error("there is not enough memory");
    try {
      this.module.HEAPU8.set(new Uint8Array(bytes), address);
      return this.call({ verb: "supply", path }, address, bytes.byteLength);
    } finally {
      this.module._free(address);
    }
  }

  draw(request: FrameRequest & Columns): Reply<Strip> {
    const start = performance.now();
    const reply = this.call<{ pixels: number; depth: number; isRationed: boolean }>({ ...request, verb: "draw" });
    if (reply.busy) return reply;
    const { left, right, width, height } = request;
    const copy = (address: number): ArrayBuffer => {
      const frame = new Uint32Array(this.module.HEAPU8.buffer, address, width * height);
      const strip = new Uint32Array((right - left) * height);
      for (let y = 0; y < height; ++y)
        strip.set(frame.subarray(y * width + left, y * width + right), y * (right - left));
      return strip.buffer;
    };
    const { pixels, depth, isRationed } = reply.value;
    const value = {
      left,
      right,
      pixels: new Uint8ClampedArray(copy(pixels)),
      depth: request.depth ? new Float32Array(copy(depth)) : null,
      isRationed,
      milliseconds: performance.now() - start,
    };
    return { value, wanted: reply.wanted };
  }

  call<Value>(request: object, address = 0, size = 0): Reply<Value> {
    const types = ["string", "number", "number", "number"];
    const text = this.module.ccall("cairn_call", "string", types, [
      JSON.stringify(request),
      address,
      size,
      this.listener,
    ]);
    const answer = JSON.parse(text) as Reply<Value> | { error: string };
    if ("error" in answer) throw new Error(answer.error);
    return answer;
  }
}
