import { element, make, part, placeText, plainName } from "./dom";
import type { Marker } from "./markers";

/** A marker, or coordinates with or without a height. */
export type Destination = Marker | { x: number; y?: number; z: number };

const MOST_RESULTS = 50;

/** Reads "10 64 -5", "10, -5", "x: 10 z: -5", and what the game's debug screen shows or copies. */
export function coordinatesIn(text: string): Destination | null {
  const isCommand = /\btp\b/.test(text);
  const bare = text
    .replace(/^.*\btp\s+(@\w\s+)?/, "")
    .replace(/\b(xyz|block|[xyz])\s*[:=]/gi, " ")
    .replaceAll("−", "-");
  const numbers = bare.split(/[\s,;/()[\]]+/).flatMap((word) => (word ? Number(word) : []));
  const [x = NaN, second = NaN, third] = numbers;
  if (
    !numbers.every((value) => Math.abs(value) < 2 ** 31) ||
    numbers.length < 2 ||
    numbers.length > (isCommand ? 5 : 3)
  )
    return null;
  return third === undefined ? { x, z: second } : { x, y: second, z: third };
}

/** Case and accents do not matter in a search. */
function folded(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** The field that finds markers and takes coordinates. */
export class Search {
  private readonly field = element("search", HTMLInputElement);
  private readonly list = part("results");
  private entries: { marker: Marker; name: string; text: string }[] = [];
  private found: Destination[] = [];
  private active = 0;
  private hasDimensions = false;

  constructor(private readonly go: (destination: Destination) => void) {
    this.field.oninput = this.field.onfocus = () => this.update();
    this.field.onblur = () => this.expand(false);
    this.field.onkeydown = (event) => this.key(event);
    // The field must keep the focus until the click is over.
    this.list.onpointerdown = this.list.onmousedown = (event) => event.preventDefault();
  }

  set(markers: Marker[]): void {
    this.entries = markers.map((marker) => ({
      marker,
      name: folded(marker.name),
      text: folded(`${marker.name} ${marker.description ?? ""}`),
    }));
    this.hasDimensions = new Set(markers.map(({ dimension }) => dimension)).size > 1;
    this.field.placeholder = markers.length > 0 ? "Name, or x y z" : "Go to x y z";
  }

  private update(): void {
    const query = folded(this.field.value.trim());
    const words = query.split(/\s+/);
    const rank = (name: string): number => Number(!name.includes(query)) + Number(!name.startsWith(query));
    const markers = this.entries
      .filter(({ text }) => words.every((word) => text.includes(word)))
      .sort((a, b) => rank(a.name) - rank(b.name));
    const coordinates = coordinatesIn(this.field.value);
    this.found = [...(coordinates ? [coordinates] : []), ...markers.slice(0, MOST_RESULTS).map(({ marker }) => marker)];
    const items = this.found.map((each, number) => this.itemOf(each, number));
    const advice =
      this.entries.length > 0 ? "No marker matches; you may also type x, y and z" : "Type x and z, or x, y and z";
    this.list.replaceChildren(...(items.length > 0 ? items : [make("li", advice, "none")]));
    this.expand(true);
    this.activate(0);
  }

  private itemOf(destination: Destination, number: number): HTMLElement {
    const item = Object.assign(make("li"), {
      id: `result-${number}`,
      role: "option",
      onclick: () => this.pick(destination),
    });
    if ("name" in destination) {
      const where = [
        ...(this.hasDimensions ? [plainName(destination.dimension)] : []),
        placeText(destination.position),
      ];
      item.append(make("span", destination.name), make("small", where.join(" · ")));
    } else {
      const { x, y, z } = destination;
      item.textContent = `Go to ${placeText(y === undefined ? [x, z] : [x, y, z])}`;
    }
    return item;
  }

  private expand(isExpanded: boolean): void {
    this.list.hidden = !isExpanded;
    this.field.ariaExpanded = String(isExpanded);
  }

  private activate(number: number): void {
    this.active = number;
    [...this.list.children].forEach(
      (item, each) => (item.ariaSelected = String(each === number && this.found.length > 0)),
    );
    this.list.children[number]?.scrollIntoView({ block: "nearest" });
    this.field.setAttribute("aria-activedescendant", `result-${number}`);
  }

  private key(event: KeyboardEvent): void {
    const count = this.found.length;
    if (event.key === "Escape") this.field.blur();
    else if (event.key === "Enter" && !event.isComposing) this.pick(this.found[this.active]);
    else if (event.key === "ArrowDown" && count > 0) this.activate((this.active + 1) % count);
    else if (event.key === "ArrowUp" && count > 0) this.activate((this.active + count - 1) % count);
    else return;
    event.preventDefault();
  }

  private pick(destination: Destination | undefined): void {
    if (!destination) return;
    this.field.value = "";
    this.field.blur();
    this.go(destination);
  }
}
