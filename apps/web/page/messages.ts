// The messages between the page and its worker.

export type Vector = readonly [number, number, number];

/** A camera and a slice, as `cairn render` takes them. */
export interface View {
  eye: Vector;
  target: Vector;
  fov: number;
  slice?: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface World {
  min: Vector;
  max: Vector;
  voxels: number;
  objects: number;
  overview: View;
  /** Where a player starts, for a world that is meant to be seen from within. */
  start: View | null;
}

export interface DroppedFile {
  /** The path includes the folders that the file was dropped in. */
  path: string;
  file: File;
}

export type Source = { files: DroppedFile[]; path: string } | { url: string };

/** A request for a frame. The size is in device pixels, of which `density` make one CSS pixel. */
export interface Shot extends Size {
  serial: number;
  view: View;
  density: number;
}

export type Request =
  { kind: "open"; source: Source; size: Size } | { kind: "fit"; size: Size } | { kind: "show"; shot: Shot };

/** `partial` is as sharp as it gets while some of the world cannot be fetched. */
export type Quality = "draft" | "streaming" | "full" | "sharp" | "partial";

export interface DrawnImage extends Size {
  serial: number;
  quality: Quality;
  /** The time that drawing took. */
  milliseconds: number;
  pixels: Uint8ClampedArray<ArrayBuffer>;
  /** The depths along the view's axis. */
  depth: Float32Array<ArrayBuffer> | null;
}

export type Notice =
  | { kind: "progress"; stage: string; fraction: number }
  | { kind: "warning"; text: string }
  | { kind: "error"; text: string }
  | { kind: "opened"; world: World }
  | { kind: "fitted"; view: View }
  | { kind: "picture"; picture: DrawnImage };

export function textOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
