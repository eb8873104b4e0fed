/** A file could not be fetched, which another try may mend. */
export class DownloadError extends Error {
  constructor(
    readonly file: string,
    reason: string,
    /** Whether the server answered, but not with that file. */
    readonly isMissing = false,
  ) {
    super(`${file}: ${reason}`);
  }
}

/** A connection that delivers nothing for this long counts as cut. */
const STALLED_MS = 20_000;

export async function download(url: URL, name: string, cache: RequestCache = "default"): Promise<ArrayBuffer> {
  const stall = new AbortController();
  let timer = setTimeout(() => stall.abort(), STALLED_MS);
  try {
    const response = await fetch(url, { cache, signal: stall.signal });
    // Some hosts answer 403 for a file that they do not have.
    if ([403, 404, 410].includes(response.status)) throw new DownloadError(name, "the server does not have it", true);
    if (!response.ok || !response.body)
      throw new DownloadError(name, `the server answered with status ${response.status}`);
    const pieces: Uint8Array<ArrayBuffer>[] = [];
    for (const reader = response.body.getReader(); ;) {
      const { value } = await reader.read();
      if (!value) break;
      pieces.push(value);
      clearTimeout(timer);
      timer = setTimeout(() => stall.abort(), STALLED_MS);
    }
    const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
    pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
    return whole.buffer;
  } catch (error) {
    throw error instanceof DownloadError ? error : new DownloadError(name, "the download failed; check the connection");
  } finally {
    clearTimeout(timer);
  }
}

/** Calls `retry` after a delay that doubles with each failure, or as soon as the device is online again. */
export class Backoff {
  private static readonly FIRST_MS = 500;
  private static readonly LONGEST_MS = 10_000;

  private delay = Backoff.FIRST_MS;
  private timer = 0;
  private readonly fire = (): void => {
    this.cancel();
    this.retry();
  };

  constructor(private readonly retry: () => void) {}

  failed(): void {
    if (this.timer !== 0) return;
    this.timer = window.setTimeout(this.fire, this.delay);
    this.delay = Math.min(2 * this.delay, Backoff.LONGEST_MS);
    addEventListener("online", this.fire);
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = 0;
    removeEventListener("online", this.fire);
  }

  reset(): void {
    this.cancel();
    this.delay = Backoff.FIRST_MS;
  }
}
