// The page. Text from a file enters it only through `textContent`.

import { Camera, linkTo, viewIn } from "./camera";
import { Controls, type Mode } from "./controls";
import { droppedFiles, looseFiles, mainPath } from "./files";
import {
  type DroppedFile,
  type Notice,
  type Quality,
  type Request,
  type Source,
  textOf,
  type View,
  type World,
} from "./messages";
import { Screen } from "./screen";

function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

const part = (id: string): HTMLElement => element(id, HTMLElement);
const chooser = element("chooser", HTMLInputElement);
const slider = element("slice", HTMLInputElement);
const bar = element("bar", HTMLProgressElement);
const screen = new Screen(element("picture", HTMLCanvasElement));
const controls = new Controls(screen, part("stick"), redraw);

const NEEDS_SERVER = "Browsers run this page only from a web server. In its folder, try: python3 -m http.server";
const STATES: Record<Quality, string> = {
  draft: "",
  streaming: "Loading detail",
  full: "Sharpening",
  sharp: "",
  partial: "Some detail is missing",
};

/** A world stays on screen until the next has opened, so a bad file loses nothing. */
let shown: { worker: Worker; world: World } | null = null;
let opening: Worker | null = null;
let newestShot = 0;
let linkTimer = 0;
let redrawAsked = false;

function send(worker: Worker, request: Request): void {
  worker.postMessage(request);
}

function say(text: string, kind: "error" | "warning"): void {
  const box = part("message");
  if (kind === "warning" && !box.hidden) return;
  box.hidden = false;
  box.className = kind;
  part("message-text").textContent = text;
}

function redraw(): void {
  document.body.dataset.quality = "draft";
  if (redrawAsked) return;
  redrawAsked = true;
  requestAnimationFrame(() => {
    redrawAsked = false;
    if (!shown) return;
    const { view } = controls.camera;
    if (slider.value !== slider.max) view.slice = slider.valueAsNumber;
    part("slice-value").textContent = view.slice?.toString() ?? "off";
    send(shown.worker, { kind: "show", shot: { serial: ++newestShot, view, ...screen.size } });
    // Browsers limit how often a page may change its address.
    clearTimeout(linkTimer);
    linkTimer = window.setTimeout(() => history.replaceState(null, "", linkTo(view)), 80);
  });
}

function setMode(mode: Mode): void {
  controls.mode = document.body.dataset.mode = mode;
  for (const id of ["orbit", "fly"]) part(id).ariaPressed = String(id === mode);
}

function goTo(view: View): void {
  controls.camera = new Camera(view);
  slider.value = String(view.slice ?? slider.max);
  redraw();
}

function goHome(): void {
  if (!shown) return;
  setMode(shown.world.start ? "fly" : "orbit");
  goTo(shown.world.start ?? shown.world.overview);
}

function stopOpening(): void {
  opening?.terminate();
  opening = null;
  part("progress").hidden = true;
  part("welcome").hidden = shown !== null;
}

function adopt(worker: Worker, world: World, name: string, link: View | null): void {
  shown?.worker.terminate();
  shown = { worker, world };
  opening = null;
  stopOpening();
  const size = world.max.map((most, axis) => (most - (world.min[axis] ?? 0) + 1).toLocaleString("en"));
  const facts = world.voxels > 0 ? [size.join(" × "), `${world.voxels.toLocaleString("en")} voxels`] : [];
  if (world.objects > 0) facts.push(`${world.objects.toLocaleString("en")} objects`);
  document.title = part("name").textContent = name;
  part("facts").textContent = facts.join(" · ") || "This world is empty";
  part("tools").hidden = false;
  part("home").hidden = !world.start;
  Object.assign(slider, { min: world.min[1], max: world.max[1] });
  goHome();
  if (link) goTo(link);
}

function open(source: Source, name: string, link: View | null = null): void {
  stopOpening();
  if (location.protocol === "file:") return say(NEEDS_SERVER, "error");
  const worker = new Worker("worker.js");
  opening = worker;
  part("message").hidden = part("welcome").hidden = true;
  part("progress").hidden = false;
  part("progress-text").textContent = `Opening ${name}`;
  bar.removeAttribute("value");

  const hear = (notice: Notice): void => {
    if (worker !== opening && worker !== shown?.worker) return;
    switch (notice.kind) {
      case "progress":
        bar.value = notice.fraction;
        part("progress-text").textContent = `${notice.stage === "voxelizing" ? "Voxelizing" : "Reading"} ${name}`;
        return;
      case "warning":
        return say(notice.text, "warning");
      case "error":
        if (worker === opening) stopOpening();
        return say(
          notice.text.startsWith(name) ? notice.text : `${name}: ${notice.text.replace(/^\.: /, "")}`,
          "error",
        );
      case "opened":
        return adopt(worker, notice.world, name, link);
      case "fitted":
        return goTo(notice.view);
      case "picture": {
        const { serial, quality } = notice.picture;
        screen.show(notice.picture);
        part("state").textContent = STATES[quality];
        if (serial === newestShot && !redrawAsked) document.body.dataset.quality = quality;
        return;
      }
    }
  };
  worker.onmessage = ({ data }: MessageEvent<Notice>) => hear(data);
  worker.onerror = (event) => hear({ kind: "error", text: event.message || "worker.js cannot be loaded" });
  send(worker, { kind: "open", source, size: screen.size });
}

function openFiles(files: DroppedFile[]): void {
  const path = mainPath(files);
  if (path === undefined) return say("There is no file in what was dropped", "error");
  open({ files, path }, path === "." ? `${files.length} files` : path);
}

chooser.addEventListener("change", () => {
  if (chooser.files?.length) openFiles(looseFiles(chooser.files));
  chooser.value = "";
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  if (!event.dataTransfer) return;
  droppedFiles(event.dataTransfer).then(openFiles, (error: unknown) => say(textOf(error), "error"));
});
addEventListener("resize", redraw);
addEventListener("hashchange", () => {
  const link = viewIn(location.hash);
  if (link) goTo(link);
});
slider.addEventListener("input", redraw);
for (const id of ["choose", "open"]) part(id).onclick = () => chooser.click();
part("orbit").onclick = () => setMode("orbit");
part("fly").onclick = () => setMode("fly");
part("home").onclick = goHome;
part("whole").onclick = () => {
  setMode("orbit");
  if (shown) send(shown.worker, { kind: "fit", size: screen.size });
  document.body.dataset.quality = "draft";
};
part("cancel").onclick = stopOpening;
part("dismiss").onclick = () => (part("message").hidden = true);

const published = document.querySelector<HTMLMetaElement>("meta[name=cairn-world]");
if (published)
  open({ url: new URL(`${published.content}/`, location.href).href }, document.title, viewIn(location.hash));
else stopOpening();
if (location.protocol === "file:") say(NEEDS_SERVER, "error");
