// A view as the fragment of a URL, as in `#eye=1,2,3&target=4,5,6&fov=60`.

import { along, MOST_DISTANCE } from "./camera";
import type { Mode } from "./controls";
import type { Vector, View } from "./messages";

export interface Link {
  view?: View;
  mode: Mode;
  hour?: number;
  dimension?: string;
}

/** The shape of the screen that a link is taken to come from, unless it says that it was upright. */
const WIDE = 16 / 9;

export function linkTo(view: View, mode: Mode, aspect: number, dimension?: string): string {
  const fields = [`eye=${view.eye.join()}`, `target=${view.target.join()}`];
  fields.push(view.height === undefined ? `fov=${view.fov}` : `ortho-height=${view.height}`);
  if (view.slice !== undefined) fields.push(`slice=${view.slice}`);
  if (view.hour !== undefined) {
    const minutes = Math.round(view.hour * 60);
    fields.push(
      `time=${[Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":")}`,
    );
  }
  if (dimension) fields.push(`dimension=${encodeURIComponent(dimension)}`);
  if (mode === "fly") fields.push("mode=fly");
  if (aspect < 1) fields.push(`aspect=${aspect.toFixed(2)}`);
  return `#${fields.join("&")}`;
}

/** Returns a view that shows `factor` times the width. An orbit backs away, which distorts less than a wider lens. */
function widened(view: View, factor: number, mode: Mode): View {
  if (view.height !== undefined) return { ...view, height: view.height * factor };
  const half = (fov: number): number => Math.tan((fov * Math.PI) / 360);
  const needed = half(view.fov) * factor;
  const fov = Math.max(Math.min(Math.round((Math.atan(needed) * 360) / Math.PI), mode === "fly" ? 130 : 90), view.fov);
  if (mode === "fly") return { ...view, fov };
  return { ...view, fov, eye: along(view.target, along(view.eye, view.target, -1), needed / half(fov)) };
}

/** Reads a link for a screen `aspect` times as wide as it is tall. It leaves out whatever is not valid. */
export function linkIn(hash: string, aspect: number): Link {
  const fields = new URLSearchParams(hash.slice(1));
  const vector = (name: string): Vector | null => {
    const [x = NaN, y = NaN, z = NaN] = (fields.get(name) ?? "").split(",").map(parseFloat);
    return Math.hypot(x, y, z) < MOST_DISTANCE ? [x, y, z] : null;
  };
  const height = Number(fields.get("ortho-height"));
  const isMap = (height > 0 && height <= MOST_DISTANCE) || fields.get("mode") === "map";
  const link: Link = { mode: fields.get("mode") === "fly" ? "fly" : "orbit" };
  if (isMap) link.mode = "map";
  link.dimension = fields.get("dimension") ?? undefined;
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(fields.get("time") ?? "") ?? [];
  if (hours) link.hour = Number(hours) + Number(minutes) / 60;

  const [eye, target, fov] = [vector("eye"), vector("target"), Number(fields.get("fov") ?? 60)];
  if (!eye || !target || !(fov > 0 && fov < 180)) return link;
  const view: View = { eye, target, fov };
  if (isMap) view.height = height > 0 && height <= MOST_DISTANCE ? height : 256;
  const slice = parseInt(fields.get("slice") ?? "");
  if (Math.abs(slice) < 2 ** 31) view.slice = slice;
  const shared = Number(fields.get("aspect"));
  const factor = (shared > 0 && shared < WIDE ? shared : WIDE) / aspect;
  link.view = aspect < 1 && factor > 1.2 ? widened(view, factor, link.mode) : view;
  return link;
}
