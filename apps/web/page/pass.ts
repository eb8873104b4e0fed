import { clamp } from "./camera";
import type { Drawer } from "./drawer";
import type { Columns, FrameRequest, Strip } from "./messages";

/** The width of the renderer's tiles. Its filter reads one more column, so a strip costs least from a tile's second. */
const TILE = 16;

/** A worker, and the part of every frame that it draws, as fractions of the width. */
export interface Share {
  drawer: Drawer;
  from: number;
  to: number;
}

/** Each worker has one upright band, so it needs few chunks that another has, and all get as much sky. */
export function sharesOf(drawers: readonly Drawer[]): Share[] {
  const total = drawers.reduce((sum, { weight }) => sum + weight, 0);
  let done = 0;
  return drawers.map((drawer) => ({ drawer, from: done / total, to: (done += drawer.weight) / total }));
}

interface Piece extends Columns {
  strip: Strip | null;
  /** The packs that it lacked. */
  wanted: string[];
}

function isFinal({ strip, wanted }: Piece): boolean {
  return strip !== null && !strip.isRationed && wanted.length === 0;
}

/** One image of a view, which all workers draw in strips. */
export class Pass {
  private readonly bands: { drawer: Drawer; pieces: Piece[] }[];

  constructor(
    readonly request: FrameRequest,
    shares: Share[],
    widestStrip = Infinity,
  ) {
    const edge = (fraction: number): number => {
      const at = Math.round((fraction * request.width) / TILE) * TILE;
      return at === 0 ? 0 : Math.min(fraction >= 1 ? Infinity : at + 1, request.width);
    };
    this.bands = shares.map(({ drawer, from, to }) => {
      const count = Math.max(Math.ceil(((to - from) * request.width) / widestStrip), 1);
      const edges = Array.from({ length: count }, (_, i) => edge(from + ((to - from) * i) / count));
      edges.push(to >= 1 ? request.width : edge(to));
      const pieces = edges.slice(1).map((right, i) => ({ left: edges[i] ?? 0, right, strip: null, wanted: [] }));
      return { drawer, pieces: pieces.filter(({ left, right }) => left < right) };
    });
  }

  /** It is null until every strip has been drawn. */
  get strips(): Strip[] | null {
    const strips = this.pieces.flatMap(({ strip }) => strip ?? []);
    return strips.length === this.pieces.length ? strips : null;
  }

  get isRationed(): boolean {
    return this.pieces.some(({ strip }) => strip?.isRationed);
  }

  /** The packs that any strip lacked, taken from each in turn. */
  get wanted(): string[] {
    const ranked = this.pieces.flatMap(({ wanted }) => wanted.map((path, rank) => ({ path, rank })));
    return [...new Set(ranked.sort((a, b) => a.rank - b.rank).map(({ path }) => path))];
  }

  /** The time of all workers together, for each sample. */
  get msPerSample(): number {
    const { width, height, samples } = this.request;
    return this.pieces.reduce((sum, { strip }) => sum + (strip?.milliseconds ?? 0), 0) / (width * height * samples);
  }

  /** Draws the strips that are not final, until `goOn` returns false. */
  async draw(goOn: () => boolean): Promise<void> {
    const drawBand = async ({ drawer, pieces }: (typeof this.bands)[number]): Promise<void> => {
      for (const piece of pieces) {
        if (isFinal(piece) || !goOn()) continue;
        drawer.expect(piece.wanted);
        const reply = await drawer.call("draw", { ...this.request, left: piece.left, right: piece.right });
        piece.wanted = reply.wanted;
        if (!reply.busy) piece.strip = reply.value;
      }
    };
    await Promise.all(this.bands.map(drawBand));
  }

  /** Gives the workers that were quicker more of the next frames. Cores differ, and so do the parts of a view. */
  rebalance(): void {
    const times = this.bands.map(({ pieces }) =>
      pieces.reduce((sum, { strip }) => sum + (strip?.milliseconds ?? 0), 1),
    );
    const mean = times.reduce((sum, time) => sum + time) / times.length;
    this.bands.forEach(({ drawer }, i) => {
      drawer.weight = clamp(drawer.weight * clamp(mean / (times[i] ?? mean), 0.5, 2) ** 0.3, 0.3, 3);
    });
  }

  private get pieces(): Piece[] {
    return this.bands.flatMap(({ pieces }) => pieces);
  }
}
