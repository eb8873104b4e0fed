import type { Point } from "./camera";
import type { Size, Strip } from "./messages";

/** An image larger than 3840x2160 would take too long to sharpen. */
const MOST_PIXELS = 3840 * 2160;

/** The canvas, and the depth buffer of the image on it. */
export class Screen {
  private depths: (Size & { strips: Strip[] }) | null = null;

  constructor(readonly canvas: HTMLCanvasElement) {}

  get size(): Size & { density: number } {
    const [width, height] = [Math.max(this.canvas.clientWidth, 1), Math.max(this.canvas.clientHeight, 1)];
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
    return { width: Math.ceil(width * density), height: Math.ceil(height * density), density };
  }

  show({ width, height }: Size, strips: Strip[]): void {
    const { canvas } = this;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d", { alpha: false });
    for (const { left, right, pixels } of strips) context?.putImageData(new ImageData(pixels, right - left), left, 0);
    if (strips[0]?.depth) this.depths = { width, height, strips };
  }

  /** Returns null for the sky, and from within a voxel. */
  depthAt({ x, y }: Point): number | null {
    if (!this.depths) return null;
    const { width, height, strips } = this.depths;
    const [column, row] = [Math.floor(x * width), Math.floor(y * height)];
    const strip = strips.find(({ left, right }) => left <= column && column < right);
    const found = strip?.depth?.[row * (strip.right - strip.left) + column - strip.left] ?? 0;
    return found > 0 && found < Infinity ? found : null;
  }

  /** The lower quartile of the depths in view. */
  get nearDepth(): number | null {
    const across = [0.1, 0.3, 0.5, 0.7, 0.9];
    const found = across.flatMap((x) => across.flatMap((y) => this.depthAt({ x, y }) ?? [])).sort((a, b) => a - b);
    return found[found.length >> 2] ?? null;
  }
}
