// Holds one copy of a world, and answers the page's requests about it.

import { Core } from "./core";
import { type Answer, type Reply, type Request, textOf } from "./messages";

let core: Core | null = null;

function tell(answer: Answer, transfer: Transferable[] = []): void {
  postMessage(answer, { transfer });
}

async function answer(request: Request): Promise<void> {
  const reply = (reply: Reply<unknown>, transfer?: Transferable[]): void => tell({ kind: "reply", reply }, transfer);
  if (request.verb === "load") {
    core = await Core.load(request.module, tell);
    return reply({ value: null, wanted: [] });
  }
  if (!core) throw new Error("the viewer has not started");
  switch (request.verb) {
    case "draw": {
      const drawn = core.draw(request);
      return reply(
        drawn,
        drawn.busy ? [] : [drawn.value.pixels, drawn.value.depth].flatMap((data) => data?.buffer ?? []),
      );
    }
    case "supply":
      return reply(core.supply(request.path, request.bytes));
    case "openFiles":
      return reply(core.openFiles(request));
    case "memory":
      return reply({ value: core.memory, wanted: [] });
    default:
      return reply(core.call(request));
  }
}

let queue = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  queue = queue.then(() => answer(data)).catch((error: unknown) => tell({ kind: "error", text: textOf(error) }));
});
