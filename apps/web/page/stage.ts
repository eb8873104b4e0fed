import { Camera, MapCamera, type Point } from "./camera";
import { Controls, type Mode } from "./controls";
import { type Crew, Dismissed } from "./crew";
import { element, part, placeText } from "./dom";
import { type Link, linkTo } from "./link";
import { type Marker, middleOf, Pins } from "./markers";
import { type Pointed, textOf, type Vector, type View, type World } from "./messages";
import { DownloadError } from "./network";
import type { Notices } from "./notices";
import { Painter, type Picture, type Quality, type Shot } from "./painter";
import { Readout } from "./readout";
import { Screen } from "./screen";
import type { Destination } from "./search";

/** A world that has been opened, and how the page treats it. */
export interface Show {
  crew: Crew;
  world: World;
  /** The size of its cells, in full-detail voxels. */
  scale: number;
  /** Whether the page's address follows the camera. */
  isLinked: boolean;
  /** The dimension to name in that address. */
  dimension?: string;
}

const STATES: Record<Quality, string> = {
  draft: "",
  streaming: "Loading detail",
  full: "Sharpening",
  sharp: "",
  partial: "Some detail is missing",
};

/** On a larger screen, the distance of a published world is drawn from the cells that this one would need. */
const THRIFTY_PIXELS = 1280 * 720;
const MOST_THRIFT = 2;
const MIDNIGHT = 0;
const NETHER_SLICE = 64;
/** How far away, in voxels, the camera stops when it goes to a place. */
const VISITING_DISTANCE = 64;

/** The world on show, and the view of it. */
export class Stage {
  readonly screen = new Screen(element("picture", HTMLCanvasElement));
  readonly pins = new Pins();
  readonly controls = new Controls(this.screen, part("stick"), () => this.moved());

  private readonly slider = element("slice", HTMLInputElement);
  private readonly readout = new Readout(this.screen.canvas, (point, isNeeded) => this.look(point, isNeeded));
  private shown: (Show & { painter: Painter }) | null = null;
  private hour: number | undefined;
  private isFine = false;
  private newest: Shot | null = null;
  private frame = 0;
  private linkTimer = 0;
  /** Counts the moves, so that one that had to wait for the world can tell that another has overtaken it. */
  private moves = 0;

  constructor(private readonly notices: Notices) {
    addEventListener("resize", () => this.redraw());
    this.screen.canvas.addEventListener("pointerup", () => part("hint").classList.add("known"));
    this.slider.addEventListener("input", () => this.redraw());
    for (const mode of ["orbit", "fly", "map"] as const) part(mode).onclick = () => this.switchTo(mode);
    part("home").onclick = () => this.start();
    part("whole").onclick = () => this.fit();
    part("night").onclick = () => this.setHour(this.hour === undefined ? MIDNIGHT : undefined);
    part("fine").onclick = () => {
      part("fine").ariaPressed = String((this.isFine = !this.isFine));
      this.redraw(true);
    };
  }

  get show(): Show | null {
    return this.shown;
  }

  get aspect(): number {
    const { width, height } = this.screen.size;
    return width / height;
  }

  /** Shows another world. With "keep" it is a new version of the last, and takes over its view. */
  adopt(show: Show, link: Link | "keep"): void {
    const { slice } = this.view;
    const present = (picture: Picture): void => void (this.shown?.crew === show.crew && this.present(picture));
    this.shown?.crew.dismiss();
    this.shown = { ...show, painter: new Painter(show.crew, present, (error) => this.complain(error)) };
    this.notices.say("drawing");
    part("tools").hidden = false;
    part("home").hidden = !show.world.hasStart;
    Object.assign(this.slider, { min: show.world.min[1], max: show.world.max[1] });
    this.slider.value = String((link === "keep" ? slice : null) ?? this.slider.max);
    if (link === "keep" && this.newest) {
      const { x, z, height } = this.controls.map;
      this.controls.map = new MapCamera(x, z, height, this.top);
      this.redraw(true);
    } else {
      this.follow(link === "keep" ? { mode: "orbit" } : link);
    }
  }

  follow({ view, mode, hour }: Link): void {
    this.hour = hour;
    this.setMode(mode);
    if (view) {
      this.slider.value = String(view.slice ?? this.slider.max);
      this.setView(view);
    } else if (this.shown?.world.startsWithin && mode !== "map") {
      this.start();
    } else {
      this.fit();
    }
  }

  /** Returns the link that another dimension should open with. */
  get settings(): Link {
    return { mode: this.controls.mode === "map" ? "map" : "orbit", hour: this.hour };
  }

  visit(destination: Destination): void {
    const scale = this.shown?.scale ?? 1;
    const arrive = (marker: Marker): void => {
      const target = middleOf(marker, scale);
      const { map, camera, mode } = this.controls;
      Object.assign(map, { x: target[0], z: target[2], height: Math.min(map.height, (4 * VISITING_DISTANCE) / scale) });
      if (mode !== "map") camera.approach(target, VISITING_DISTANCE / scale / camera.span);
      this.pins.choose(marker);
      this.moved();
    };
    if ("name" in destination) return arrive(destination);
    const { x, y, z } = destination;
    const world = this.shown?.world;
    const isBeyond = (value: number, axis: 0 | 2): boolean =>
      world !== undefined && (value / scale < world.min[axis] || value / scale >= world.max[axis] + 1);
    if (isBeyond(x, 0) || isBeyond(z, 2)) {
      return arrive({ name: `${placeText([x, z])} is off the map`, position: [x, y ?? 0, z], dimension: "" });
    }
    const at = (position: Vector): void => arrive({ name: placeText(position), position, dimension: "" });
    if (y !== undefined) return at([x, y, z]);
    this.when(this.groundAt((x + 0.5) / scale, (z + 0.5) / scale), (ground) => at([x, Math.round(ground * scale), z]));
  }

  /** A quiet redraw keeps the image on the screen until the new one is sharp. */
  redraw(isQuiet = false): void {
    document.body.dataset.quality = "draft";
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      this.frame = 0;
      if (this.shown) this.shoot(this.shown, isQuiet);
    });
  }

  private get top(): number {
    return (this.shown?.world.max[1] ?? 0) + 3;
  }

  private get view(): View {
    const { controls, slider, hour } = this;
    const slice = slider.value === slider.max ? undefined : slider.valueAsNumber;
    return { ...(controls.mode === "map" ? controls.map : controls.camera).view, slice, hour };
  }

  private shoot({ painter, crew, scale, isLinked, dimension }: Show & { painter: Painter }, isQuiet: boolean): void {
    const { view } = this;
    const { size } = this.screen;
    const thrift = crew.downloads ? Math.min(Math.sqrt((size.width * size.height) / THRIFTY_PIXELS), MOST_THRIFT) : 1;
    const finest = Math.max(size.density, 1);
    part("fine").hidden = thrift <= finest;
    part("night").ariaPressed = String(this.hour !== undefined);
    part("slice-value").textContent = view.slice === undefined ? "off" : String(view.slice * scale);
    this.newest = { ...size, view, lodPixels: this.isFine ? finest : Math.max(thrift, finest), isQuiet };
    painter.show(this.newest);
    this.readout.viewChanged();
    // Browsers limit how often a page may change its address.
    clearTimeout(this.linkTimer);
    const link = linkTo(view, this.controls.mode, this.aspect, dimension);
    if (isLinked) this.linkTimer = window.setTimeout(() => history.replaceState(null, "", link), 80);
  }

  private present({ shot, quality, strips, ...picture }: Picture): void {
    const { view } = shot;
    if (strips) {
      this.screen.show(picture, strips);
      this.pins.place(
        view.height === undefined ? new Camera(view) : new MapCamera(view.eye[0], view.eye[2], view.height, 0),
      );
      document.body.dataset.milliseconds = picture.milliseconds.toFixed(1);
    }
    part("state").textContent = STATES[quality];
    if (shot === this.newest && this.frame === 0) document.body.dataset.quality = quality;
  }

  private complain(error: unknown): void {
    // Whoever owns the downloads reports their failures.
    if (error instanceof Dismissed || error instanceof DownloadError) return;
    this.notices.say("drawing", { text: textOf(error), isError: true });
  }

  private moved(): void {
    ++this.moves;
    this.redraw();
  }

  /** Goes on once the world has answered, unless the camera has been moved meanwhile. */
  private when<T>(answer: Promise<T>, next: (value: T) => void): void {
    const move = ++this.moves;
    document.body.dataset.quality = "draft";
    this.newest = null;
    answer.then(
      (value) => move === this.moves && next(value),
      (error: unknown) => {
        this.complain(error);
        if (move === this.moves) this.redraw();
      },
    );
  }

  private setMode(mode: Mode): void {
    if (mode !== this.controls.mode) part("hint").classList.remove("known");
    // From above, the Nether is only its roof.
    if (mode === "map" && this.shown?.world.dimension === "nether" && this.view.slice === undefined)
      this.slider.value = String(NETHER_SLICE / this.shown.scale);
    this.controls.mode = document.body.dataset.mode = mode;
    for (const id of ["orbit", "fly", "map"]) part(id).ariaPressed = String(id === mode);
  }

  private setView(view: View): void {
    if (view.height === undefined) this.controls.camera = new Camera(view);
    else this.controls.map = new MapCamera(view.eye[0], view.eye[2], view.height, this.top);
    this.moved();
  }

  private setHour(hour: number | undefined): void {
    this.hour = hour;
    this.redraw();
  }

  /** The map and the other modes take over each other's place and scale. */
  private switchTo(mode: Mode): void {
    const { camera, map, mode: before } = this.controls;
    if (before === "map" && mode !== "map") {
      return this.when(this.groundAt(map.x, map.z), (ground) => {
        this.controls.camera = new Camera({ eye: [0, 1, 1], target: [0, 0, 0], fov: 60 });
        this.controls.camera.approach([map.x, ground, map.z], map.height / this.controls.camera.span);
        this.setMode(mode);
        this.moved();
      });
    }
    if (before !== "map" && mode === "map") {
      const [x, , z] = before === "fly" ? camera.view.eye : camera.view.target;
      this.controls.map = new MapCamera(x, z, Math.max(camera.distance * camera.span, VISITING_DISTANCE), this.top);
    }
    this.setMode(mode);
    this.redraw(true);
    if (mode === "map") this.moved();
  }

  private start(): void {
    if (!this.shown) return;
    this.when(this.shown.crew.first.ask("start", {}), (view) => {
      if (!view) return this.fit();
      if (this.controls.mode === "map") return this.setView({ ...view, height: 4 * VISITING_DISTANCE });
      this.setMode("fly");
      this.setView(view);
    });
  }

  private fit(): void {
    if (!this.shown) return;
    const { min, max } = this.shown.world;
    const eye: Vector = [(min[0] + max[0] + 1) / 2, 0, (min[2] + max[2] + 1) / 2];
    const height = 1.08 * Math.max(max[2] - min[2] + 1, (max[0] - min[0] + 1) / this.aspect);
    if (this.controls.mode === "map") return this.setView({ eye, target: eye, fov: 60, height });
    this.setMode("orbit");
    // A rough view stands in if the packs for a better one cannot be fetched.
    const rough = new Camera({ eye: [0, 1, 1], target: [0, 0, 0], fov: 60 });
    rough.approach([eye[0], max[1], eye[2]], height / rough.span);
    const fitted = this.shown.crew.first.ask("fit", { ...this.screen.size, slice: this.view.slice });
    const view = fitted.catch((error: unknown) => (this.complain(error), null));
    this.when(view, (found) => this.setView(found ?? rough.view));
  }

  /** Returns the height of the ground, or the middle of the world where there is none. */
  private async groundAt(x: number, z: number): Promise<number> {
    if (!this.shown) return 0;
    const { crew, world } = this.shown;
    const view = { ...new MapCamera(x, z, 1, this.top).view, slice: this.view.slice };
    const found = await crew.first.ask("point", { view, width: 1, height: 1, x: 0.5, y: 0.5 });
    return found?.point[1] ?? (world.min[1] + world.max[1]) / 2;
  }

  private async look({ x, y }: Point, isNeeded: () => boolean): Promise<Pointed | null> {
    if (!this.shown) return null;
    const { crew, scale } = this.shown;
    const { width, height } = this.screen.size;
    const found = await crew.first.ask(
      "point",
      { view: this.view, width, height, x: x * width, y: y * height },
      isNeeded,
    );
    return found && { ...found, cell: [found.cell[0] * scale, found.cell[1] * scale, found.cell[2] * scale] };
  }
}
