import { Crew, Dismissed } from "./crew";
import { plainName } from "./dom";
import { Downloads } from "./downloads";
import { engine } from "./engine";
import { showHeading } from "./heading";
import type { Link } from "./link";
import { fetchManifest, idOf, type Manifest, type Version } from "./manifest";
import { textOf, type World } from "./messages";
import { Backoff, DownloadError } from "./network";
import type { Notices } from "./notices";
import type { Opener } from "./opener";
import type { Destination, Search } from "./search";
import type { Stage } from "./stage";

/** How often an open page asks whether the world has changed. */
const POLL_MS = 30_000;

/** Where to go once a world has opened. */
interface Aim {
  dimension: string | undefined;
  view: Link | "keep";
  destination?: Destination;
}

/**
 * Shows a published site, and keeps it up to date. All packs on show are of one version. If a copy to the host is
 * under way and the newest is not whole yet, the one before is shown until it is.
 */
export class Site {
  /** It is called when the site takes the stage. */
  onShown = (): void => undefined;

  private readonly downloads = new Downloads(new URL("world-packs/", location.href));
  private readonly backoff = new Backoff(() => this.retry());
  private manifest: Manifest | null = null;
  private shown: { id: string; dimension: string; crew: Crew } | null = null;
  /** It is set until what the visitor asked for has opened. */
  private aim: Aim | null = null;
  /** The versions that have been found to lack a file. */
  private readonly lacking = new Map<string, string>();
  private troubles = 0;
  private turn = 0;
  private isUpdating = false;
  /** Whether the version on show was found to lack a file since the last update began. */
  private hasNews = false;

  constructor(
    private readonly path: string,
    private readonly stage: Stage,
    private readonly opener: Opener,
    private readonly notices: Notices,
    private readonly search: Search,
  ) {
    this.downloads.onTrouble = () => this.noteTrouble();
    const poll = (): void => void (document.hidden || this.update(true));
    setInterval(poll, POLL_MS);
    document.addEventListener("visibilitychange", poll);
    // It need not wait for the manifest. An error shows again when it is used.
    engine().catch(() => undefined);
  }

  get isShown(): boolean {
    return this.shown !== null && this.shown.crew === this.stage.show?.crew;
  }

  follow(link: Link): void {
    const dimension = link.dimension ?? this.manifest?.versions[0]?.worlds[0]?.dimension;
    if (this.isShown && dimension === this.shown?.dimension) this.stage.follow(link);
    else void this.open({ dimension, view: link });
  }

  visit(destination: Destination): void {
    if (!("name" in destination) || destination.dimension === this.shown?.dimension) this.stage.visit(destination);
    else void this.open({ dimension: destination.dimension, view: this.stage.settings, destination });
  }

  /** Stops trying to open anything, as a local file has taken the stage. */
  leave(): void {
    ++this.turn;
    this.aim = null;
    this.backoff.reset();
    this.downloads.forgive();
    this.notices.say("network");
  }

  private retry(): void {
    this.lacking.clear();
    this.downloads.retry();
    if (this.aim) void this.open(this.aim);
  }

  private async open(aim: Aim): Promise<void> {
    const turn = ++this.turn;
    this.aim = aim;
    try {
      const manifest = await fetchManifest(this.path);
      if (turn !== this.turn) return;
      await this.openWhole(manifest, aim, manifest.title);
      this.aim = null;
      this.backoff.reset();
    } catch (error) {
      if (turn !== this.turn) return;
      if (error instanceof Dismissed) return void (this.aim = null);
      if (error instanceof DownloadError) this.backoff.failed();
      this.complain(textOf(error));
    }
  }

  /** Looks for a version that is newer than the one on show, or more complete. */
  private async update(triesLacking: boolean): Promise<void> {
    if (!this.isShown || this.aim || this.isUpdating || this.opener.isBusy) return;
    const turn = this.turn;
    this.isUpdating = true;
    this.hasNews = false;
    try {
      const manifest = await fetchManifest(this.path);
      if (triesLacking) await this.recheckLacking();
      if (turn !== this.turn || this.opener.isBusy || !this.isShown) return;
      await this.openWhole(manifest, { dimension: this.shown?.dimension, view: "keep" }, null);
    } catch {
      // The world on show is as good as it was.
    } finally {
      this.isUpdating = false;
    }
    if (this.hasNews) await this.update(false);
  }

  private async recheckLacking(): Promise<void> {
    for (const [id, path] of this.lacking) {
      const response = await fetch(new URL(`world-packs/${path}`, location.href), { cache: "reload" });
      if (response.ok) this.lacking.delete(id);
    }
  }

  /** Opens the newest version that is not known to lack a file. If they all do, it takes the newest. */
  private async openWhole(manifest: Manifest, aim: Aim, name: string | null): Promise<void> {
    const whole = manifest.versions.filter((version) => !this.lacking.has(idOf(version)));
    for (const version of whole.length > 0 ? whole : manifest.versions.slice(0, 1)) {
      try {
        return await this.openVersion(manifest, version, aim, name);
      } catch (error) {
        if (!(error instanceof DownloadError && error.isMissing) || whole.length === 0) throw error;
        this.lacking.set(idOf(version), error.file);
        if (version === whole.at(-1)) throw error;
      }
    }
  }

  private async openVersion(manifest: Manifest, version: Version, aim: Aim, name: string | null): Promise<void> {
    const chosen = version.worlds.find(({ dimension }) => dimension === aim.dimension) ?? version.worlds[0];
    if (!chosen) throw new Error("this site has no world");
    const { dimension, head } = chosen;
    const { show } = this.stage;
    if (aim.view === "keep" && show && this.shown?.id === idOf(version)) {
      // Rebuilding the list of dimensions would close it.
      if (JSON.stringify(manifest) !== JSON.stringify(this.manifest)) this.describe(manifest, version, show.world);
      return;
    }

    const crew = new Crew({ head, textures: version.textures }, this.downloads);
    const world = await this.opener.open(crew, name);
    const scale = 2 ** version.tier;
    const isElsewhere = aim.view === "keep" ? dimension !== aim.dimension || scale !== show?.scale : false;
    this.shown = { id: idOf(version), dimension, crew };
    this.downloads.forgive();
    this.troubles = 0;
    this.notices.say("network");
    this.onShown();
    const named = chosen === version.worlds[0] ? undefined : dimension;
    this.stage.adopt(
      { crew, world, scale, isLinked: true, dimension: named },
      isElsewhere ? this.stage.settings : aim.view,
    );
    this.describe(manifest, version, world);
    if (aim.destination) this.stage.visit(aim.destination);
  }

  private describe(manifest: Manifest, version: Version, world: World): void {
    const scale = 2 ** version.tier;
    const choices = version.worlds.map(({ dimension }) => ({
      label: plainName(dimension),
      isCurrent: dimension === this.shown?.dimension,
      choose: () => void this.open({ dimension, view: this.stage.settings }),
    }));
    this.manifest = manifest;
    showHeading(manifest.title, world, choices, { scale, isCounted: !world.dimension || version.keepHidden });
    this.search.set(manifest.markers);
    this.stage.pins.set(
      manifest.markers.filter(({ dimension }) => dimension === this.shown?.dimension),
      scale,
    );
  }

  private complain(text: string): void {
    this.notices.say("network", { text, isError: true, action: { label: "Retry", run: () => this.retry() } });
  }

  private noteTrouble(): void {
    if (!this.isShown || !this.shown || this.aim || this.opener.isBusy) return;
    const failures = [...this.downloads.troubles.values()].sort((a, b) => a.file.localeCompare(b.file));
    if (failures.length < this.troubles) this.stage.redraw(true);
    this.troubles = failures.length;
    const [first] = failures;
    if (first) this.complain(first.message);
    else this.notices.say("network");
    const missing = failures.find(({ isMissing }) => isMissing);
    if (!missing || this.lacking.has(this.shown.id)) return;
    // Either this version's grace period is over, or it has not all been copied yet.
    this.lacking.set(this.shown.id, missing.file);
    this.hasNews = true;
    void this.update(false);
  }
}
