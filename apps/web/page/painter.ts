import { type Crew, Dismissed } from "./crew";
import type { FrameRequest, Size, Strip, View } from "./messages";
import { Pass, type Share, sharesOf } from "./pass";

/** A view to draw. The size is in device pixels, of which `density` make one CSS pixel. */
export interface Shot extends Size {
  view: View;
  density: number;
  /** The most pixels that a distant cell may span. */
  lodPixels: number;
  /** Whether the image on the screen is nearly right, so that drafts would only flash. */
  isQuiet: boolean;
}

/** `partial` is as sharp as it gets while some of the world cannot be fetched. */
export type Quality = "draft" | "streaming" | "full" | "sharp" | "partial";

export interface Picture extends Size {
  shot: Shot;
  quality: Quality;
  /** It is null if the screen should keep its image. */
  strips: Strip[] | null;
  /** The time that the workers last took over it. */
  milliseconds: number;
}

/** While the camera moves, the image's size is divided by the least of these at which a frame takes `DRAFT_MS`. */
const DIVISORS = [1, 1.5, 2, 3, 4, 6];
const DRAFT_MS = 30;
const DRAFT_RATION_MS = 12;
/** How long the camera must rest before sharpening starts. */
const STILL_MS = 100;
/** A worker hears of no new view while it draws, so its strips take about this long, plus their ration. */
const STRIP_MS = 60;
const STILL_RATION_MS = 150;
const NARROWEST_STRIP = 64;
/** While packs keep arriving, the image is redrawn this often. */
const STREAMING_MS = 300;

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Refines the newest shot progressively: a quick draft at once, and then sharper images until another shot comes. */
export class Painter {
  private newest: Shot | null = null;
  private wake = (): void => undefined;
  private running = false;
  private serial = 0;
  /** For one worker. */
  private msPerSample = 1e-4;

  constructor(
    private readonly crew: Crew,
    private readonly present: (picture: Picture) => void,
    private readonly complain: (error: unknown) => void,
  ) {}

  show(shot: Shot): void {
    this.newest = shot;
    this.wake();
    if (!this.running) void this.run();
  }

  private async run(): Promise<void> {
    this.running = true;
    while (this.newest) {
      const shot = this.newest;
      this.newest = null;
      await this.paint(shot).catch((error: unknown) => error instanceof Dismissed || this.complain(error));
    }
    this.running = false;
  }

  private async paint(shot: Shot): Promise<void> {
    const shares = sharesOf(this.crew.drawers);
    const frameMs = (shot.width * shot.height * this.msPerSample) / shares.length;
    const divisor = DIVISORS.find((each) => frameMs / each ** 2 <= DRAFT_MS) ?? Math.max(...DIVISORS);
    const serial = ++this.serial;
    const reduced = (by: number): FrameRequest => ({
      serial,
      view: shot.view,
      width: Math.ceil(shot.width / by),
      height: Math.ceil(shot.height / by),
      samples: 1,
      lodPixels: Math.max(1, shot.lodPixels / by),
      depth: by === divisor,
      ration: STILL_RATION_MS,
    });

    if (!shot.isQuiet) {
      await this.draft(shot, new Pass({ ...reduced(divisor), ration: DRAFT_RATION_MS }, shares));
      if (!(await this.wait(sleep(STILL_MS)))) return;
    }
    if (this.crew.downloads && !(await this.complete(shot, reduced(divisor), shares, "draft"))) return;
    if (divisor !== 1 && !(await this.complete(shot, reduced(1), shares, "full"))) return;
    await this.complete(shot, { ...reduced(1), samples: shot.density < 2 ? 4 : 2, depth: false }, shares, "sharp");
  }

  /** It is never abandoned, so that a camera that never rests still gets images. */
  private async draft(shot: Shot, pass: Pass): Promise<void> {
    const milliseconds = await this.draw(pass, () => true);
    if (!pass.strips) return;
    // One slow frame, which had new chunks to prepare, must not spoil the next ones.
    this.msPerSample += (Math.min(pass.msPerSample, 3 * this.msPerSample) - this.msPerSample) / 4;
    if (!pass.isRationed) pass.rebalance();
    this.present({ ...pass.request, shot, quality: "draft", strips: pass.strips, milliseconds });
  }

  /** Draws until no more packs are to be had. Returns false if a newer shot came first. */
  private async complete(shot: Shot, request: FrameRequest, shares: Share[], aim: Quality): Promise<boolean> {
    const { downloads } = this.crew;
    const widest = Math.max(STRIP_MS / (request.height * request.samples * this.msPerSample), NARROWEST_STRIP);
    const pass = new Pass(request, shares, widest);
    for (;;) {
      const milliseconds = await this.draw(pass, () => !this.newest);
      if (this.newest) return false;
      const { wanted, isRationed } = pass;
      const isStreaming = isRationed || wanted.some((path) => !downloads?.hasFailed(path));
      const reached = wanted.length > 0 && aim === "sharp" ? "partial" : aim;
      const isHeldBack = shot.isQuiet && (isStreaming || aim !== "sharp");
      const quality = isStreaming ? "streaming" : reached;
      this.present({ ...request, shot, quality, strips: isHeldBack ? null : pass.strips, milliseconds });
      if (!isStreaming) {
        if (aim === "sharp") pass.rebalance();
        return true;
      }
      const until = performance.now() + STREAMING_MS;
      while (
        downloads &&
        !isRationed &&
        performance.now() < until &&
        wanted.some((path) => downloads.isAwaited(path))
      ) {
        if (!(await this.wait(Promise.race([downloads.next(), sleep(10 * STREAMING_MS)])))) return false;
      }
    }
  }

  private async draw(pass: Pass, goOn: () => boolean): Promise<number> {
    const start = performance.now();
    await pass.draw(goOn);
    if (goOn()) this.crew.downloads?.want(pass.wanted);
    return performance.now() - start;
  }

  /** Waits for `event`, but returns false as soon as there is a newer shot. */
  private async wait(event: Promise<unknown>): Promise<boolean> {
    if (!this.newest) await Promise.race([event, new Promise<void>((resolve) => (this.wake = resolve))]);
    return !this.newest;
  }
}
