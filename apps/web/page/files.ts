// Lists the dropped files, and chooses the one path to open.

import type { DroppedFile } from "./messages";

async function filesIn(entry: FileSystemEntry): Promise<DroppedFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: DroppedFile[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(filesIn))));
  }
}

export function looseFiles(files: Iterable<File>): DroppedFile[] {
  return [...files].map((file) => ({ path: file.name, file }));
}

/** Lists the dropped files, including those in folders. It must be called during the drop event. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<DroppedFile[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return looseFiles(files);
  return (await Promise.all(entries.map(filesIn))).flat();
}

/** Files that refer to others come first, and those that are only ever referred to come last. */
const RANKS = [/\.bsp$/i, /\.(gltf|glb|obj)$/i, /\.json$/i, /^(?!.*\.(pak|wal|pcx|png|jpe?g|tga|mtl|bin|txt)$)/i, /^/];

/** Several region files are one world. Otherwise one file is the world, and the rest may be its textures or models. */
export function mainPath(files: DroppedFile[]): string | undefined {
  const paths = files
    .map(({ path }) => path)
    .sort((a, b) => a.split("/").length - b.split("/").length || (a < b ? -1 : 1));
  const region = paths.find((path) => /\.mca$/i.test(path));
  if (region && (paths.length > 1 || region.includes("/"))) return region.includes("/") ? region.split("/")[0] : ".";
  return RANKS.flatMap((rank) => paths.find((path) => rank.test(path)) ?? [])[0];
}
