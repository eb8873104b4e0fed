import type { Point } from "./camera";
import { placeOf } from "./controls";
import { part, placeText, plainName } from "./dom";
import type { Pointed } from "./messages";

/** Looking may fetch packs, so it waits until the pointer or the camera has rested this long. */
const REST_MS = 60;
/** A touch that moves less than this many pixels is a tap. */
const TAP_PIXELS = 8;

type Look = (point: Point, isNeeded: () => boolean) => Promise<Pointed | null>;

/** Names the block under the mouse or the last tap, or else the one in the middle. */
export class Readout {
  private point: Point | null = null;
  private isTapped = false;
  private timer = 0;
  private turn = 0;

  constructor(
    canvas: HTMLElement,
    private readonly look: Look,
  ) {
    let pressed: PointerEvent | null = null;
    const aim = (event: PointerEvent | null, isTapped = false): void => {
      this.point = event && placeOf(event, canvas);
      this.isTapped = isTapped;
      this.schedule();
    };
    canvas.addEventListener("pointermove", (event) => event.pointerType === "mouse" && aim(event));
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && aim(null));
    canvas.addEventListener("pointerdown", (event) => (pressed = event));
    canvas.addEventListener("pointerup", (event) => {
      const moved = pressed ? Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) : Infinity;
      if (event.pointerType !== "mouse" && moved < TAP_PIXELS) aim(event, true);
    });
  }

  viewChanged(): void {
    if (this.isTapped) this.point = null;
    this.schedule();
  }

  private schedule(): void {
    const turn = ++this.turn;
    const isNeeded = (): boolean => turn === this.turn;
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      void this.look(this.point ?? { x: 0.5, y: 0.5 }, isNeeded)
        // The picture reports what cannot be fetched.
        .catch(() => null)
        .then((found) => isNeeded() && this.show(found));
    }, REST_MS);
  }

  private show(found: Pointed | null): void {
    // It keeps its room, or the stick above it would jump.
    part("readout").style.visibility = found ? "visible" : "hidden";
    if (!found) return;
    part("place").textContent = placeText(found.cell);
    part("block").textContent = found.name.includes(":") ? plainName(found.name) : found.name;
    part("block").title = found.name;
  }
}
