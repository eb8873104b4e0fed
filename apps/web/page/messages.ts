// The messages between the page and its workers, which pass them on to core/exports.cpp.

export type Vector = readonly [number, number, number];

/** A camera, a slice and a time of day, as `cairn render` takes them. */
export interface View {
  eye: Vector;
  target: Vector;
  fov: number;
  /** Makes the view orthographic, and this many voxels tall. */
  height?: number;
  slice?: number;
  hour?: number;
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
  hasStart: boolean;
  /** Whether it is meant to be seen from within. */
  startsWithin: boolean;
  /** Whether a part of it could not be read. */
  isDamaged: boolean;
  dimension: string;
  /** All those of a dropped save. */
  dimensions: string[];
}

export interface DroppedFile {
  /** The path includes the folders that the file was dropped in. */
  path: string;
  file: File;
}

export interface FileSource {
  files: DroppedFile[];
  /** The one of them to open, or a folder. */
  path: string;
  dimension?: string;
  unfinished?: boolean;
}

export interface SiteSource {
  head: string;
  textures?: string;
}

export interface FrameRequest extends Size {
  /** It changes with the view. */
  serial: number;
  view: View;
  samples: number;
  lodPixels: number;
  depth: boolean;
  /** For how many milliseconds it may prepare new chunks of a published world. Coarser ones stand in for the rest. */
  ration: number;
}

/** The columns of a frame from `left` up to `right`. */
export interface Columns {
  left: number;
  right: number;
}

export interface Strip extends Columns {
  pixels: Uint8ClampedArray<ArrayBuffer>;
  /** The depths along the view's axis. */
  depth: Float32Array<ArrayBuffer> | null;
  isRationed: boolean;
  milliseconds: number;
}

export interface Pointed {
  point: Vector;
  cell: Vector;
  name: string;
}

/** What each verb takes, and what it gives. */
export interface Calls {
  load: [{ module: WebAssembly.Module }, null];
  openFiles: [FileSource, World];
  openSite: [SiteSource, World];
  supply: [{ path: string; bytes: ArrayBuffer }, null];
  draw: [FrameRequest & Columns, Strip];
  fit: [Size & { slice?: number }, View];
  start: [object, View | null];
  point: [Size & { view: View; x: number; y: number }, Pointed | null];
  memory: [object, number];
}

export type Request = { [Verb in keyof Calls]: { verb: Verb } & Calls[Verb][0] }[keyof Calls];

/** `wanted` lists the packs that the call lacked. A `busy` one could not do without them. */
export type Reply<Value> = { busy?: false; value: Value; wanted: string[] } | { busy: true; wanted: string[] };

export type Notice = { kind: "progress"; stage: string; fraction: number } | { kind: "warning"; text: string };

/** A worker answers its requests in order. */
export type Answer = Notice | { kind: "reply"; reply: Reply<unknown> } | { kind: "error"; text: string };

export function textOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
