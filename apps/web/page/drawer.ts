import type { Downloads } from "./downloads";
import { engine, viewerFile } from "./engine";
import { type Answer, type Calls, type Notice, type Reply, textOf } from "./messages";
import { DownloadError } from "./network";

/** The page's end of one worker. */
export class Drawer {
  /** Its share of each frame, relative to the other workers'. */
  weight = 1;
  onNotice: (notice: Notice) => void = () => undefined;

  private readonly worker = new Worker(viewerFile("worker.js"));
  private readonly calls: { resolve: (reply: Reply<unknown>) => void; reject: (error: Error) => void }[] = [];
  private readonly lacking = new Set<string>();
  private broken: Error | null = null;

  constructor(private readonly downloads: Downloads | null) {
    this.worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if (data.kind === "reply") this.calls.shift()?.resolve(data.reply);
      else if (data.kind === "error") this.calls.shift()?.reject(new Error(data.text));
      else this.onNotice(data);
    };
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.stop(new DownloadError("worker.js", event.message || "the download failed; check the connection"));
    };
  }

  async load(): Promise<void> {
    await this.call("load", { module: await engine() });
  }

  /** Every call, now or later, rejects with `reason`. */
  stop(reason: Error): void {
    this.worker.terminate();
    this.broken ??= reason;
    for (const { reject } of this.calls.splice(0)) reject(reason);
  }

  /** Makes one call, after handing over whichever packs have arrived of those that the worker lacked. */
  async call<Verb extends keyof Calls>(verb: Verb, request: Calls[Verb][0]): Promise<Reply<Calls[Verb][1]>> {
    for (const path of this.lacking) {
      const bytes = this.downloads?.get(path);
      if (!bytes) continue;
      this.send("supply", { path, bytes }).catch(
        (error: unknown) => this.broken ?? this.downloads?.refuse(path, textOf(error)),
      );
    }
    this.lacking.clear();
    const reply = await this.send(verb, request);
    for (const path of reply.wanted) this.lacking.add(path);
    return reply;
  }

  /** Makes a call until it is no longer busy. It gives null once `isNeeded` returns false. */
  async ask<Verb extends keyof Calls>(
    verb: Verb,
    request: Calls[Verb][0],
    isNeeded = () => true,
  ): Promise<Calls[Verb][1] | null> {
    while (isNeeded()) {
      const reply = await this.call(verb, request);
      if (!reply.busy) {
        this.downloads?.need(reply.wanted).catch(() => undefined);
        return reply.value;
      }
      await this.downloads?.need(reply.wanted);
      this.expect(reply.wanted);
    }
    return null;
  }

  /** Has the next call hand these packs over, if they have arrived by then. */
  expect(paths: Iterable<string>): void {
    for (const path of paths) this.lacking.add(path);
  }

  private send<Verb extends keyof Calls>(verb: Verb, request: Calls[Verb][0]): Promise<Reply<Calls[Verb][1]>> {
    if (this.broken) return Promise.reject(this.broken);
    this.worker.postMessage({ ...request, verb });
    return new Promise<Reply<unknown>>((resolve, reject) => this.calls.push({ resolve, reject })) as Promise<
      Reply<Calls[Verb][1]>
    >;
  }
}
