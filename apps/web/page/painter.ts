import type { Core, Drawn, DrawRequest } from "./core";
import { type Notice, type DrawnImage, type Quality, type Shot, textOf } from "./messages";
import type { Packs } from "./packs";

/** While the camera moves, the image's size is divided by the least of these at which a frame takes `DRAFT_MS`. */
const DIVISORS = [1, 1.5, 2, 3, 4, 6];
const DRAFT_MS = 30;
const CHUNKS_PER_DRAFT = 48;
/** How long the camera must rest before sharpening starts, and how long sharpening may keep a message waiting. */
const STILL_MS = 100;
const TURN_MS = 25;
/** While packs keep arriving, the image is redrawn this often. */
const STREAMING_MS = 500;

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Yields to the event loop, so that messages arrive. A timer would add 4 ms each time. */
const channel = new MessageChannel();
function yieldToEvents(): Promise<unknown> {
  return new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}

function reduced(shot: Shot, divisor: number): DrawRequest {
  const [width, height] = [Math.ceil(shot.width / divisor), Math.ceil(shot.height / divisor)];
  return { view: shot.view, width, height, samples: 1, lodPixels: Math.max(1, shot.density / divisor), depth: true };
}

/** Refines the newest shot progressively: a quick draft at once, and then sharper images until another shot comes. */
export class Painter {
  private newest: Shot | null = null;
  private wake = (): void => undefined;
  private running = false;
  private msPerPixel = 1e-4;
  /** The limit on chunks to decode. The first image has none, so it shows all of the first pack. */
  private ration: number | undefined;

  constructor(
    private readonly core: Core,
    private readonly packs: Packs | null,
    private readonly tell: (notice: Notice, transfer?: Transferable[]) => void,
  ) {}

  show(shot: Shot): void {
    this.newest = shot;
    this.wake();
    if (!this.running) void this.run();
  }

  private async run(): Promise<void> {
    this.running = true;
    for (await yieldToEvents(); this.newest; await yieldToEvents()) {
      const shot = this.newest;
      this.newest = null;
      await this.paint(shot).catch((error: unknown) => this.tell({ kind: "error", text: textOf(error) }));
    }
    this.running = false;
  }

  private async paint(shot: Shot): Promise<void> {
    const divisor = DIVISORS.find((d) => (shot.width * shot.height * this.msPerPixel) / d ** 2 <= DRAFT_MS);
    const draft = reduced(shot, divisor ?? Math.max(...DIVISORS));
    const full = reduced(shot, 1);

    this.drawDraft(shot, { ...draft, ration: this.ration });
    this.ration = CHUNKS_PER_DRAFT;
    if (!(await this.wait(sleep(STILL_MS)))) return;
    if (this.packs && !(await this.complete(shot, draft, "draft"))) return;
    if (divisor !== 1 && !(await this.complete(shot, full, "full"))) return;
    await this.complete(shot, { ...full, samples: shot.density < 2 ? 4 : 2, depth: false }, "sharp");
  }

  /** Draws without yielding, so that a camera that never rests still gets images. */
  private drawDraft(shot: Shot, request: DrawRequest): void {
    let drawn: Drawn | null = null;
    for (let resume = false; !drawn; resume = true) drawn = this.core.draw(request, 60_000, resume);
    // One slow frame, which had new chunks to prepare, must not spoil the next ones.
    const cost = drawn.milliseconds / (request.width * request.height);
    this.msPerPixel += (Math.min(cost, 3 * this.msPerPixel) - this.msPerPixel) / 4;
    this.deliver(shot, request, drawn, "draft");
  }

  /** Draws until no more packs are being fetched. Returns false if a newer shot came first. */
  private async complete(shot: Shot, request: DrawRequest, quality: Quality): Promise<boolean> {
    for (;;) {
      let drawn = this.core.draw(request, TURN_MS, false);
      while (!drawn) {
        await yieldToEvents();
        if (this.newest) return false;
        drawn = this.core.draw(request, TURN_MS, true);
      }
      if (!this.deliver(shot, request, drawn, quality)) return this.wait(yieldToEvents());
      const until = performance.now() + STREAMING_MS;
      while (this.packs?.busy && performance.now() < until) {
        if (!(await this.wait(this.packs.next()))) return false;
      }
    }
  }

  /** Returns whether packs that it lacked are on their way. */
  private deliver(shot: Shot, { width, height }: DrawRequest, { wanted, ...drawn }: Drawn, aim: Quality): boolean {
    this.packs?.want(wanted);
    const streaming = wanted.length > 0 && this.packs?.busy === true;
    const quality = streaming ? "streaming" : wanted.length > 0 && aim === "sharp" ? "partial" : aim;
    const picture: DrawnImage = { serial: shot.serial, quality, width, height, ...drawn };
    this.tell({ kind: "picture", picture }, [drawn.pixels.buffer, ...(drawn.depth ? [drawn.depth.buffer] : [])]);
    return streaming;
  }

  /** Waits for `event`, but returns false as soon as there is a newer shot. */
  private async wait(event: Promise<unknown>): Promise<boolean> {
    if (!this.newest) await Promise.race([event, new Promise<void>((resolve) => (this.wake = resolve))]);
    return !this.newest;
  }
}
