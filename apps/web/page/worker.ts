// Holds one world, and draws it. The page starts another worker for another world.

import { Core } from "./core";
import { type Notice, type Request, type Size, type Source, textOf, type World } from "./messages";
import { Packs } from "./packs";
import { Painter } from "./painter";

function tell(notice: Notice, transfer: Transferable[] = []): void {
  postMessage(notice, { transfer });
}

function complain(text: string): void {
  tell({ kind: "error", text });
}

const loading = Core.load(tell).catch((error: unknown) => {
  throw new Error(`the viewer cannot start; it needs WebAssembly with SIMD (${textOf(error)})`);
});
let packs: Packs | null = null;
let painter: Painter | null = null;

async function describe(size: Size): Promise<World> {
  for (;;) {
    const { world, wanted } = (await loading).describe(size);
    if (world) return world;
    for (const pack of wanted) await packs?.fetch(pack);
  }
}

async function open(source: Source, size: Size): Promise<void> {
  const core = await loading;
  if ("files" in source) core.open(source.files, source.path);
  else await (packs = new Packs(core, source.url, complain)).fetch(0);
  painter = new Painter(core, packs, tell);
  tell({ kind: "opened", world: await describe(size) });
}

async function answer(request: Request): Promise<void> {
  if (request.kind === "show") painter?.show(request.shot);
  else if (request.kind === "fit") tell({ kind: "fitted", view: (await describe(request.size)).overview });
  else await open(request.source, request.size);
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  answer(data).catch((error: unknown) => complain(textOf(error)));
});
