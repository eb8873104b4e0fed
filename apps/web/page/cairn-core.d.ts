// The module that Emscripten writes, as far as core.ts uses it.
declare module "cairn-core" {
  export interface Module {
    HEAPU8: Uint8Array<ArrayBuffer>;
    WORKERFS: unknown;
    FS: {
      mkdir(path: string): void;
      chdir(path: string): void;
      mount(kind: unknown, options: { blobs: { name: string; data: Blob }[] }, path: string): void;
    };
    _malloc(size: number): number;
    _free(address: number): void;
    UTF8ToString(address: number): string;
    addFunction(callback: (address: number) => void, signature: "vp"): number;
    ccall(name: "cairn_call", result: "string", types: string[], values: (string | number)[]): string;
  }
  export default function load(options: {
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  }): Promise<Module>;
}
