import type { Downloads } from "./downloads";
import { Drawer } from "./drawer";
import type { FileSource, Notice, SiteSource, World } from "./messages";

/** The error of each call that a crew leaves unanswered when it is dismissed. */
export class Dismissed extends Error {}

const MOST_WORKERS = 16;
/** What one worker may come to hold for a view, besides a dropped world. */
const VIEW_BYTES = 250e6;

/** Each worker has its own copy of the world, as only special HTTP headers would let them share memory. */
function workersFor(worldBytes: number): number {
  const { deviceMemory = 8 } = navigator as { deviceMemory?: number };
  const affordable = Math.floor((deviceMemory * 1e9) / 2 / (worldBytes + VIEW_BYTES));
  const asked = Number(new URLSearchParams(location.search).get("threads"));
  return Math.min(asked >= 1 ? asked : Math.min(navigator.hardwareConcurrency, affordable), MOST_WORKERS);
}

/** The workers that draw one world: one at first, and then one for each core. */
export class Crew {
  /** Those that have opened the world. */
  readonly drawers: Drawer[] = [];
  readonly first: Drawer;
  private readonly all: Drawer[] = [];

  constructor(
    private readonly source: FileSource | SiteSource,
    readonly downloads: Downloads | null,
  ) {
    this.first = this.hire();
  }

  async open(tell: (notice: Notice) => void): Promise<World> {
    this.first.onNotice = tell;
    const world = await this.openWith(this.first);
    const bytes = this.downloads ? 0 : await this.first.ask("memory", {});
    const helpers = Array.from({ length: workersFor(bytes ?? 0) - 1 }, () => this.hire());
    // The others can do without one that fails. A dropped file may take long to open, and is drawn meanwhile.
    const joined = helpers.map((helper) => this.openWith(helper).catch(() => helper.stop(new Dismissed())));
    if (this.downloads) await Promise.all(joined);
    return world;
  }

  dismiss(): void {
    for (const drawer of this.all) drawer.stop(new Dismissed());
  }

  private hire(): Drawer {
    const drawer = new Drawer(this.downloads);
    this.all.push(drawer);
    return drawer;
  }

  private async openWith(drawer: Drawer): Promise<World> {
    await drawer.load();
    const { source } = this;
    const world = await ("files" in source ? drawer.ask("openFiles", source) : drawer.ask("openSite", source));
    if (!world) throw new Dismissed();
    this.drawers.push(drawer);
    return world;
  }
}
