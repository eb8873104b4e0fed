// The one file of a site that changes under its name. src/publish/manifest.cpp writes it.

import { VIEWER } from "./engine";
import type { Marker } from "./markers";
import { download, DownloadError } from "./network";

export interface Version {
  worlds: { dimension: string; head: string }[];
  textures?: string;
  tier: number;
  keepHidden: boolean;
}

export interface Manifest {
  viewer: string;
  title: string;
  markers: Marker[];
  /** The newest is first. The others are those whose files are still there. */
  versions: Version[];
}

export function idOf({ worlds, textures }: Version): string {
  return [...worlds.map(({ head }) => head), textures].join();
}

/** A cache has given an old page, so this fetches the new one. It returns if that has just been tried. */
async function reloadFor(viewer: string): Promise<void> {
  const url = new URL(location.href);
  if (url.searchParams.get("v") === viewer) return;
  await fetch(url, { cache: "reload" }).catch(() => undefined);
  url.searchParams.set("v", viewer);
  location.replace(url);
  await new Promise(() => undefined);
}

/** The query gets past shared caches too, whatever the host's headers say. */
export async function fetchManifest(path: string): Promise<Manifest> {
  const bytes = await download(new URL(`${path}?t=${Date.now()}`, location.href), path, "no-store");
  let manifest: Manifest;
  try {
    manifest = JSON.parse(new TextDecoder().decode(bytes)) as Manifest;
  } catch {
    throw new DownloadError(path, "something else is in its place");
  }
  if (manifest.viewer !== VIEWER) await reloadFor(manifest.viewer);
  return manifest;
}
