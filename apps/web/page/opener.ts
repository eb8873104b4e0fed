import { type Crew, Dismissed } from "./crew";
import { element, part } from "./dom";
import type { World } from "./messages";

/** Opens one world at a time, with a card that shows its progress. The world on show stays until it is done. */
export class Opener {
  /** It is called when nothing is being opened any more. */
  onIdle = (): void => undefined;

  private readonly bar = element("bar", HTMLProgressElement);
  private crew: Crew | null = null;

  constructor() {
    part("cancel").onclick = () => this.cancel();
  }

  get isBusy(): boolean {
    return this.crew !== null;
  }

  /** It rejects with `Dismissed` if it is cancelled, or another is opened. Without a name it shows no card. */
  async open(crew: Crew, name: string | null, warn: (text: string) => void = () => undefined): Promise<World> {
    this.crew?.dismiss();
    this.crew = crew;
    part("progress").hidden = name === null;
    part("progress-text").textContent = `Opening ${name}`;
    // Without a world on show, a site would have nothing to go back to.
    part("cancel").hidden = crew.downloads !== null && part("tools").hidden === true;
    this.bar.removeAttribute("value");
    if (name !== null) part("welcome").hidden = true;
    try {
      const world = await crew.open((notice) => {
        if (notice.kind === "warning") return warn(notice.text);
        this.bar.value = notice.fraction;
        part("progress-text").textContent = `${notice.stage === "voxelizing" ? "Voxelizing" : "Reading"} ${name}`;
      });
      if (this.crew !== crew) throw new Dismissed();
      this.crew = null;
      part("progress").hidden = true;
      return world;
    } catch (error) {
      crew.dismiss();
      if (this.crew !== crew) throw new Dismissed();
      this.cancel();
      throw error;
    }
  }

  cancel(): void {
    this.crew?.dismiss();
    this.crew = null;
    part("progress").hidden = true;
    this.onIdle();
  }
}
