// Lists the dropped files, and finds the worlds among them.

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

export function chosenFiles(files: Iterable<File>): DroppedFile[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** Lists the dropped files, including those in folders. It must be called during the drop event. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<DroppedFile[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosenFiles(files);
  return (await Promise.all(entries.map(filesIn))).flat();
}

/** A world that can be opened from some files. */
export interface Candidate {
  path: string;
  name: string;
}

const WORLDS =
  /\.(bsp|gltf|glb|obj|vox|vxl|kv6|kvx|np[yz]|schem|schematic|litematic|nbt|mcstructure|cairn|zip|mcworld)(\.gz)?$/i;
const MESHES_AND_MAPS = /\.(bsp|gltf|obj)(\.gz)?$/i;
/** These are only ever referred to by other files. */
const RESOURCES = /\.(pak|wal|pcx|png|jpe?g|tga|bmp|gif|mtl|bin)$/i;
const CLUTTER = /(^|\/)\.[^/]*$|\.(txt|md|ini|db)$/i;

/** Returns the folder of a Minecraft save, or of loose region files. It is "." if their own folder was not dropped. */
function saveIn(paths: string[]): Candidate | null {
  const regions = paths.filter((path) => /\.mca(\.gz)?$/i.test(path));
  const level = paths.find((path) => /(^|\/)level\.dat$/i.test(path));
  if (!level && (regions.length === 0 || (paths.length === 1 && !paths[0]?.includes("/")))) return null;
  const tops = new Set(regions.map((path) => path.slice(0, path.indexOf("/") + 1)));
  const folder = level ? level.slice(0, -"level.dat".length) : tops.size === 1 ? [...tops].join() : "";
  if (folder) return { path: folder.slice(0, -1), name: folder.slice(0, -1) };
  return { path: ".", name: level || !tops.has("") ? "Minecraft save" : `${paths.length} files` };
}

/** Many downloads come with JSON files that are not scenes. */
async function sceneIn({ path, file }: DroppedFile): Promise<string[]> {
  if (!/\.json$/i.test(path)) return [];
  return /"(world|objects|model)"\s*:/.test(await file.slice(0, 1 << 16).text()) ? [path] : [];
}

/** Lists the worlds among some files, with the likeliest first. Other files may be their textures or models. */
export async function worldsIn(files: DroppedFile[]): Promise<Candidate[]> {
  const paths = files
    .map(({ path }) => path)
    .sort((a, b) => a.split("/").length - b.split("/").length || (a < b ? -1 : 1));
  const save = saveIn(paths);
  const beside = (path: string): boolean =>
    !save || (save.path === "." ? !path.includes("/") : !path.startsWith(`${save.path}/`));
  const known = paths.filter((path) => WORLDS.test(path) && beside(path));
  // A scene comes before the models that it places.
  const scenes = save ? [] : (await Promise.all(files.map(sceneIn))).flat();
  const first = known.filter((path) => /\.bsp/i.test(path));
  let found = [...new Set([...first, ...scenes, ...known])];
  if (!save && found.length === 0) found = paths.filter((path) => !RESOURCES.test(path) && !CLUTTER.test(path));
  if (!save && found.length === 0 && !paths.some((path) => RESOURCES.test(path))) found = paths.slice(0, 1);
  return [...(save ? [save] : []), ...found.map((path) => ({ path, name: path }))];
}

export function takesResources(path: string): boolean {
  return MESHES_AND_MAPS.test(path);
}

/** Later files replace earlier ones of the same path. */
export function joined(earlier: DroppedFile[], later: DroppedFile[]): DroppedFile[] {
  return [...new Map([...earlier, ...later].map((file) => [file.path, file])).values()];
}
