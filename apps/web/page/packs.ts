import type { Core } from "./core";
import { textOf } from "./messages";

const MOST_AT_ONCE = 12;
const RETRY_AFTER_MS = 5000;

/** Fetches the packs of a published world, and hands them to the core. */
export class Packs {
  private queue: number[] = [];
  private readonly underWay = new Set<number>();
  private readonly failedAt = new Map<number, number>();
  private waiting: (() => void)[] = [];

  constructor(
    private readonly core: Core,
    private readonly folder: string,
    private readonly complain: (text: string) => void,
  ) {}

  get busy(): boolean {
    return this.underWay.size > 0;
  }

  /** An error names the file. */
  async fetch(pack: number): Promise<void> {
    const url = new URL(`${pack}.bin`, this.folder);
    try {
      const response = await fetch(url);
      if (response.status === 404)
        throw new Error("the server does not have it; if the map has changed, reload the page");
      if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
      this.core.supply(pack, new Uint8Array(await response.arrayBuffer()));
    } catch (error) {
      throw new Error(`${url.pathname.split("/").slice(-2).join("/")}: ${textOf(error)}`, { cause: error });
    }
  }

  /** Replaces the queued packs, which an older view wanted. Fetches that have started continue. */
  want(packs: number[]): void {
    const due = (pack: number): boolean => performance.now() - (this.failedAt.get(pack) ?? -Infinity) > RETRY_AFTER_MS;
    this.queue = packs.filter((pack) => !this.underWay.has(pack) && due(pack));
    this.start();
  }

  /** Resolves once one more pack has arrived or failed. */
  next(): Promise<void> {
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  private start(): void {
    for (const pack of this.queue.splice(0, MOST_AT_ONCE - this.underWay.size)) {
      this.underWay.add(pack);
      void this.fetch(pack)
        .catch((error: unknown) => {
          this.failedAt.set(pack, performance.now());
          this.complain(textOf(error));
        })
        .finally(() => {
          this.underWay.delete(pack);
          this.start();
          for (const resolve of this.waiting.splice(0)) resolve();
        });
    }
  }
}
