import type { Size, Vector, View } from "./messages";

/** A point in the image, as fractions of its width and height from the top left. */
export interface Point {
  x: number;
  y: number;
}

/** The pitch stops just short of straight up or down, where yaw is undefined. */
const MOST_PITCH = Math.PI / 2 - 0.01;
const LEAST_DISTANCE = 1;
export const MOST_DISTANCE = 2 ** 33;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export function along(from: Vector, direction: Vector, distance: number): Vector {
  return [from[0] + direction[0] * distance, from[1] + direction[1] * distance, from[2] + direction[2] * distance];
}

/** Rounds a vector so that it is short enough for a link, which then gives exactly the same image. */
function rounded([x, y, z]: Vector): Vector {
  return [Number(x.toFixed(3)), Number(y.toFixed(3)), Number(z.toFixed(3))];
}

function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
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

  /** Returns where a point shows in an image `aspect` times as wide as it is tall, or null if it is behind. */
  project(point: Vector, aspect: number): (Point & { depth: number }) | null {
    const offset = along(point, this.eye, -1);
    const depth = dot(offset, this.forward);
    const scale = 1 / (depth * this.span);
    if (depth <= 0) return null;
    return { x: 0.5 + (dot(offset, this.right) * scale) / aspect, y: 0.5 - dot(offset, this.up) * scale, depth };
  }

  /** Moves so that it looks at `target`, from at least a little above. */
  approach(target: Vector, distance: number): void {
    this.pitch = Math.min(this.pitch, -0.5);
    this.distance = clamp(distance, LEAST_DISTANCE, MOST_DISTANCE);
    this.eye = along(target, this.forward, -this.distance);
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

/** Looks straight down with north up, and has no perspective. */
export class MapCamera {
  private static readonly LEAST_HEIGHT = 4;

  /** `height` is how many voxels the image spans, and `top` is a Y above everything. */
  constructor(
    public x: number,
    public z: number,
    public height: number,
    private readonly top: number,
  ) {}

  get view(): View {
    const eye = rounded([this.x, this.top, this.z]);
    return { eye, target: along(eye, [0, -1, 0], 1), fov: 60, height: Number(this.height.toPrecision(6)) };
  }

  project([x, , z]: Vector, aspect: number): Point & { depth: number } {
    const [right, down] = [(x - this.x) / this.height, (z - this.z) / this.height];
    return { x: 0.5 + right / aspect, y: 0.5 + down, depth: Math.hypot(right, down) };
  }

  /** Moves by fractions of the image's height. */
  pan(right: number, down: number): void {
    this.x = clamp(this.x + right * this.height, -(2 ** 31), 2 ** 31);
    this.z = clamp(this.z + down * this.height, -(2 ** 31), 2 ** 31);
  }

  /** Makes everything look `factor` times as large, while what is at `point` stays put. */
  zoom(point: Point, aspect: number, factor: number): void {
    const next = clamp(this.height / factor, MapCamera.LEAST_HEIGHT, MOST_DISTANCE);
    const share = 1 - next / this.height;
    this.pan((point.x - 0.5) * aspect * share, (point.y - 0.5) * share);
    this.height = next;
  }
}
