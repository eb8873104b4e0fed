import { textOf } from "./messages";
import { Backoff, download, DownloadError } from "./network";

const MOST_AT_ONCE = 16;
const MOST_KEPT_BYTES = 96e6;
/** While the network is down, only this many files are tried each time. */
const PROBES = 4;

/** Fetches a site's packs for all workers, keeps the latest, and keeps trying those that fail. */
export class Downloads {
  /** It is called when a pack fails, and when one that had failed arrives. */
  onTrouble = (): void => undefined;

  private readonly kept = new Map<string, ArrayBuffer>();
  private keptBytes = 0;
  private era = 0;
  private urgent: string[] = [];
  private queue = new Set<string>();
  private readonly underWay = new Set<string>();
  private readonly failures = new Map<string, DownloadError>();
  private waiting: (() => void)[] = [];
  private readonly backoff = new Backoff(() => this.retry(PROBES));

  constructor(private readonly folder: URL) {}

  get troubles(): ReadonlyMap<string, DownloadError> {
    return this.failures;
  }

  get(path: string): ArrayBuffer | undefined {
    return this.kept.get(path);
  }

  /** Whether a pack is neither here nor known to fail. */
  isAwaited(path: string): boolean {
    return !this.kept.has(path) && !this.failures.has(path);
  }

  hasFailed(path: string): boolean {
    return this.failures.has(path);
  }

  /** Replaces the queued packs, which an older view wanted. Fetches that have started continue. */
  want(paths: Iterable<string>): void {
    this.queue = new Set([...paths].filter((path) => this.isAwaited(path)));
    this.start();
  }

  /** Fetches packs before any others. It rejects if one of them fails. */
  async need(paths: string[]): Promise<void> {
    this.urgent.push(...paths.filter((path) => this.isAwaited(path)));
    this.start();
    const isComing = (path: string): boolean => this.underWay.has(path) || this.urgent.includes(path);
    while (paths.some(isComing)) await this.next();
    const failure = paths.map((path) => this.failures.get(path)).find((each) => each);
    if (failure) throw failure;
  }

  /** Resolves once one more pack has arrived or failed. */
  next(): Promise<void> {
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  /** Reports that what arrived is not that pack. */
  refuse(path: string, reason: string): void {
    this.forget(path);
    this.fail(path, new DownloadError(path, reason, true));
  }

  retry(most = Infinity): void {
    this.urgent.push(...[...this.failures.keys()].filter((path) => !this.urgent.includes(path)).slice(0, most));
    this.start();
  }

  /** Gives up on the packs of a world that is no longer shown. Their failures must not count against the next. */
  forgive(): void {
    ++this.era;
    this.urgent = [];
    this.queue.clear();
    this.failures.clear();
    this.backoff.reset();
  }

  private forget(path: string): void {
    this.keptBytes -= this.kept.get(path)?.byteLength ?? 0;
    this.kept.delete(path);
  }

  private fail(path: string, error: DownloadError): void {
    // It moves to the end, so that each gets its turn as a probe.
    this.failures.delete(path);
    this.failures.set(path, error);
    this.backoff.failed();
    this.onTrouble();
  }

  private start(): void {
    while (this.underWay.size < MOST_AT_ONCE) {
      const path = this.urgent.shift() ?? this.queue.values().next().value;
      if (path === undefined) return;
      this.queue.delete(path);
      if (!this.underWay.has(path) && !this.kept.has(path)) void this.fetch(path);
    }
  }

  private async fetch(path: string): Promise<void> {
    const { era } = this;
    this.underWay.add(path);
    try {
      // A name never stands for other bytes, so any cached copy will do, unless it is the one that failed.
      const cache = this.failures.has(path) ? "reload" : "force-cache";
      this.keep(path, await download(new URL(path, this.folder), path, cache));
    } catch (error) {
      if (era === this.era)
        this.fail(path, error instanceof DownloadError ? error : new DownloadError(path, textOf(error)));
    }
    this.underWay.delete(path);
    this.start();
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  private keep(path: string, bytes: ArrayBuffer): void {
    for (const oldest of this.kept.keys()) {
      if (this.keptBytes <= MOST_KEPT_BYTES) break;
      this.forget(oldest);
    }
    this.kept.set(path, bytes);
    this.keptBytes += bytes.byteLength;
    const failure = this.failures.get(path);
    if (!failure) return;
    this.failures.delete(path);
    // A pack that came before and was refused says nothing of the network, and may be refused again.
    if (!failure.isMissing) {
      this.backoff.reset();
      this.retry();
    }
    this.onTrouble();
  }
}
