import type { Size, Vector, View } from "./messages";

/** A point in the image, as fractions of its width and height from the top left. */
export interface Point {
  x: number;
  y: number;
}

/** The pitch stops just short of straight up or down, where yaw is undefined. */
const MOST_PITCH = Math.PI / 2 - 0.01;
const LEAST_DISTANCE = 1;
const MOST_DISTANCE = 2 ** 33;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

function along(from: Vector, direction: Vector, distance: number): Vector {
  return [from[0] + direction[0] * distance, from[1] + direction[1] * distance, from[2] + direction[2] * distance];
}

/** Rounds a vector so that it is short enough for a link, which then gives exactly the same image. */
function rounded([x, y, z]: Vector): Vector {
  return [Number(x.toFixed(3)), Number(y.toFixed(3)), Number(z.toFixed(3))];
}

/** A camera with no roll, and the distance to the point that it orbits. */
export class Camera {
  private eye: Vector;
  private yaw: number;
  private pitch: number;
  private readonly fov: number;
  distance: number;

  constructor({ eye, target, fov }: View) {
    const [x, y, z] = along(target, eye, -1);
    this.eye = eye;
    this.yaw = Math.atan2(x, 0 - z);
    this.pitch = clamp(Math.atan2(y, Math.hypot(x, z)), -MOST_PITCH, MOST_PITCH);
    this.fov = fov;
    this.distance = clamp(Math.hypot(x, y, z), LEAST_DISTANCE, MOST_DISTANCE);
  }

  get view(): View {
    return { eye: rounded(this.eye), target: rounded(along(this.eye, this.forward, this.distance)), fov: this.fov };
  }

  /** The image's height at a depth of 1. */
  get span(): number {
    return 2 * Math.tan((this.fov * Math.PI) / 360);
  }

  private get forward(): Vector {
    const level = Math.cos(this.pitch);
    return [Math.sin(this.yaw) * level, Math.sin(this.pitch), -Math.cos(this.yaw) * level];
  }

  private get right(): Vector {
    return [Math.cos(this.yaw), 0, Math.sin(this.yaw)];
  }

  private get up(): Vector {
    const lean = Math.sin(this.pitch);
    return [-Math.sin(this.yaw) * lean, Math.cos(this.pitch), Math.cos(this.yaw) * lean];
  }

  /** Turns on the spot, in radians. */
  look(right: number, up: number): void {
    this.yaw += right;
    this.pitch = clamp(this.pitch + up, -MOST_PITCH, MOST_PITCH);
  }

  orbit(right: number, up: number): void {
    const pivot = along(this.eye, this.forward, this.distance);
    this.look(right, up);
    this.eye = along(pivot, this.forward, -this.distance);
  }

  /** Moves along the camera's own axes, in voxels. */
  slide(right: number, up: number, forward = 0): void {
    this.eye = along(along(along(this.eye, this.right, right), this.up, up), this.forward, forward);
  }

  rise(voxels: number): void {
    this.eye = along(this.eye, [0, 1, 0], voxels);
  }

  /** Moves along the ray through `point`, so what is there stays put, and comes `voxels` nearer in depth. */
  advance(point: Point, { width, height }: Size, voxels: number): void {
    const scale = this.span * voxels;
    this.slide(((point.x - 0.5) * scale * width) / height, (0.5 - point.y) * scale, voxels);
  }

  /** Makes what is at `point`, `depth` away, look `factor` times as large. Returns its new depth. */
  zoom(point: Point, size: Size, depth: number, factor: number): number {
    const next = clamp(depth / factor, Math.min(depth, LEAST_DISTANCE), MOST_DISTANCE);
    this.advance(point, size, depth - next);
    this.distance = clamp((this.distance * next) / depth, LEAST_DISTANCE, MOST_DISTANCE);
    return next;
  }
}

/** Encodes a view as a URL fragment, as in `#eye=1,2,3&target=4,5,6&fov=60`. */
export function linkTo({ eye, target, fov, slice }: View): string {
  return `#eye=${eye.join()}&target=${target.join()}&fov=${fov}${slice === undefined ? "" : `&slice=${slice}`}`;
}

/** Returns null unless the link is valid. */
export function viewIn(hash: string): View | null {
  const fields = new URLSearchParams(hash.slice(1));
  const vector = (name: string): Vector | null => {
    const [x = NaN, y = NaN, z = NaN] = (fields.get(name) ?? "").split(",").map(parseFloat);
    return Math.hypot(x, y, z) < MOST_DISTANCE ? [x, y, z] : null;
  };
  const [eye, target, fov] = [vector("eye"), vector("target"), Number(fields.get("fov") ?? 60)];
  if (!eye || !target || !(fov > 0 && fov < 180)) return null;
  const slice = parseInt(fields.get("slice") ?? "");
  return Math.abs(slice) < 2 ** 31 ? { eye, target, fov, slice } : { eye, target, fov };
}
