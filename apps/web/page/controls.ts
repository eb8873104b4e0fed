import { Camera, clamp, MapCamera, type Point } from "./camera";
import type { Vector } from "./messages";
import type { Screen } from "./screen";

export type Mode = "orbit" | "fly" | "map";

/** Maps a key's physical position to a direction: right, up and forward. */
const KEYS: Record<string, Vector> = {
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
  ArrowUp: [0, 0, 1],
  ArrowDown: [0, 0, -1],
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  PageUp: [0, 1, 0],
  PageDown: [0, -1, 0],
};

const MIDDLE: Point = { x: 0.5, y: 0.5 };
/** In voxels a second. Flying is faster where things are farther away. */
const LEAST_SPEED = 16;

/** Returns an event's position as fractions of the element's size. */
export function placeOf(event: MouseEvent, element: HTMLElement): Point {
  const box = element.getBoundingClientRect();
  return { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
}

/** Moves a camera by mouse, touch and keys. */
export class Controls {
  camera = new Camera({ eye: [0, 0, 1], target: [0, 0, 0], fov: 60 });
  map = new MapCamera(0, 0, 100, 0);
  mode: Mode = "orbit";
  /** In another page, the wheel scrolls that page until the visitor has clicked here. */
  isWheelFree = true;
  onWheelRefused = (): void => undefined;

  private readonly pointers = new Map<number, Point>();
  /** The depth of the point that a drag, a pinch or the wheel has grabbed. */
  private held = 1;
  private wheeledAt = -Infinity;
  private readonly keys = new Set<string>();
  private stick: Point | null = null;
  private hurry = false;
  private flying = false;
  /** The arrows move a slider only if the keyboard was used to reach it. */
  private isTabbing = false;

  constructor(
    private readonly screen: Screen,
    stick: HTMLElement,
    private readonly moved: () => void,
  ) {
    const { canvas } = screen;
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.drag(event));
    canvas.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("keydown", (event) => this.key(event));
    addEventListener("keyup", (event) => this.key(event));
    addEventListener("pointerdown", () => (this.isTabbing = false));
    addEventListener("blur", () => this.keys.clear());

    stick.addEventListener("pointerdown", (event) => {
      stick.setPointerCapture(event.pointerId);
      this.push(stick, placeOf(event, stick));
    });
    stick.addEventListener("pointermove", (event) => this.stick && this.push(stick, placeOf(event, stick)));
    stick.addEventListener("lostpointercapture", () => this.push(stick, null));
  }

  private get speed(): number {
    return Math.max(LEAST_SPEED, (this.screen.nearDepth ?? this.camera.distance) / 1.5);
  }

  /** The midpoint of the pointers, and their distance from it in units of the image's height. */
  private get grip(): Point & { spread: number } {
    const [a = MIDDLE, b = a] = this.pointers.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot((a.x - b.x) * this.aspect, a.y - b.y) / 2 };
  }

  private get aspect(): number {
    const { width, height } = this.screen.size;
    return width / height;
  }

  private takeHold(point: Point): void {
    this.held = this.screen.depthAt(point) ?? this.camera.distance;
  }

  private press(event: PointerEvent): void {
    this.isWheelFree = true;
    this.screen.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, placeOf(event, this.screen.canvas));
    this.takeHold(this.grip);
    // Orbit the surface at the centre, unless that is only the front of what was already being orbited.
    const ahead = this.mode === "map" ? null : this.screen.depthAt(MIDDLE);
    if (ahead && (ahead > this.camera.distance || ahead < 0.7 * this.camera.distance))
      this.camera.distance = Math.max(ahead, 1);
  }

  private drag(event: PointerEvent): void {
    if (!this.pointers.has(event.pointerId)) return;
    const before = this.grip;
    this.pointers.set(event.pointerId, placeOf(event, this.screen.canvas));
    const now = this.grip;
    const [right, down] = [(now.x - before.x) * this.aspect, now.y - before.y];
    const { camera } = this;
    if (this.mode === "map") {
      this.map.pan(-right, -down);
      if (before.spread > 0 && now.spread > 0) this.approach(now, now.spread / before.spread);
    } else if (this.pointers.size > 1 || event.shiftKey || event.buttons > 1) {
      camera.slide(-right * camera.span * this.held, down * camera.span * this.held);
      if (before.spread > 0 && now.spread > 0) this.approach(now, now.spread / before.spread);
    } else if (this.mode === "orbit") {
      camera.orbit(right * Math.PI, -down * Math.PI);
    } else {
      camera.look(2 * right * camera.span, -2 * down * camera.span);
    }
    this.moved();
  }

  private wheel(event: WheelEvent): void {
    if (!this.isWheelFree && !event.ctrlKey) return this.onWheelRefused();
    event.preventDefault();
    const point = placeOf(event, this.screen.canvas);
    // The image may lag behind a spinning wheel, so its depth is read only once.
    if (event.timeStamp - this.wheeledAt > 300) this.takeHold(point);
    this.wheeledAt = event.timeStamp;
    // A pinch on a touchpad arrives as small wheel steps with Ctrl.
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33) * (event.ctrlKey ? 5 : 1);
    this.approach(point, Math.exp(-clamp(pixels, -300, 300) / 600));
    this.moved();
  }

  /** In orbit mode this closes in on a surface, and in fly mode it can pass through. */
  private approach(point: Point, factor: number): void {
    if (this.mode === "map") this.map.zoom(point, this.aspect, factor);
    else if (this.mode === "fly") this.camera.advance(point, this.screen.size, Math.log(factor) * this.speed);
    else this.held = this.camera.zoom(point, this.screen.size, this.held, factor);
  }

  private key(event: KeyboardEvent): void {
    this.hurry = event.shiftKey;
    if (event.code === "Tab") this.isTabbing = true;
    const { target } = event;
    const isSlider = target instanceof HTMLInputElement && target.type === "range";
    const isField = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    const isTaken = isSlider ? this.isTabbing && !event.code.startsWith("Key") : isField;
    if (event.type === "keyup" || event.ctrlKey || event.metaKey || event.altKey || isTaken) {
      this.keys.delete(event.code);
    } else if (event.code in KEYS) {
      event.preventDefault();
      this.keys.add(event.code);
      this.startFlying();
    }
  }

  private push(stick: HTMLElement, place: Point | null): void {
    const [x, y] = place ? [2 * place.x - 1, 2 * place.y - 1] : [0, 0];
    const length = Math.max(Math.hypot(x, y), 1);
    this.stick = place && { x: x / length, y: y / length };
    stick.style.setProperty("--x", String(x / length));
    stick.style.setProperty("--y", String(y / length));
    this.startFlying();
  }

  private fly([right, up, forward]: Vector, seconds: number): void {
    if (this.mode === "map") {
      this.map.pan(right * seconds, -forward * seconds);
      this.map.zoom(MIDDLE, this.aspect, Math.exp(-2 * up * seconds));
      return;
    }
    const voxels = seconds * this.speed;
    this.camera.slide(right * voxels, 0, forward * voxels);
    this.camera.rise(up * voxels);
  }

  private startFlying(): void {
    if (this.flying) return;
    this.flying = true;
    let last = performance.now();
    const step = (): void => {
      this.flying = this.keys.size > 0 || this.stick !== null;
      if (!this.flying) return;
      const now = performance.now();
      const seconds = (Math.min(now - last, 100) / 1000) * (this.hurry ? 4 : 1);
      last = now;
      for (const key of this.keys) this.fly(KEYS[key] ?? [0, 0, 0], seconds);
      if (this.stick) this.fly([this.stick.x, 0, -this.stick.y], seconds);
      this.moved();
      requestAnimationFrame(step);
    };
    requestAnimationFrame(step);
  }
}
