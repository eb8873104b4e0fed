import type { Camera, MapCamera } from "./camera";
import { make, part, placeText } from "./dom";
import type { Vector } from "./messages";

export interface Marker {
  name: string;
  /** In full-detail voxels. */
  position: Vector;
  dimension: string;
  description?: string;
  color?: string;
}

const MOST_PINS = 200;
/** The space that a label takes, in CSS pixels. */
const LABEL_HEIGHT = 26;
const LETTER_WIDTH = 7.5;

/** The pins over the picture. The nearest have labels, as far as those do not overlap. */
export class Pins {
  private markers: Marker[] = [];
  private scale = 1;
  private pins = new Map<Marker, HTMLElement>();
  private chosen: Marker | null = null;
  private camera: Camera | MapCamera | null = null;

  /** `scale` is the size of the world's cells. */
  set(markers: Marker[], scale: number): void {
    // Pins that stay the same keep their elements, and so the focus.
    if (JSON.stringify(markers) !== JSON.stringify(this.markers)) this.markers = markers;
    this.scale = scale;
    const { chosen } = this;
    this.choose(
      this.markers.find(({ name, position }) => name === chosen?.name && position.join() === chosen.position.join()) ??
        null,
    );
  }

  /** Opens a marker's description. It need not be one of those that were set. */
  choose(marker: Marker | null): void {
    this.chosen = marker;
    if (this.camera) this.place(this.camera);
  }

  place(camera: Camera | MapCamera): void {
    this.camera = camera;
    const { clientWidth: width, clientHeight: height } = part("pins");
    const seen = [...new Set([...this.markers, ...(this.chosen ? [this.chosen] : [])])].flatMap((marker) => {
      const at = camera.project(middleOf(marker, this.scale), width / height);
      if (!at || at.x < 0 || at.x > 1 || at.y < 0 || at.y > 1) return [];
      return { marker, x: at.x * width, y: at.y * height, rank: marker === this.chosen ? -1 : at.depth };
    });
    const labels: { x: number; y: number; reach: number }[] = [];
    const pins = new Map<Marker, HTMLElement>();
    for (const { marker, x, y } of seen.sort((a, b) => a.rank - b.rank).slice(0, MOST_PINS)) {
      const reach = Math.min(marker.name.length * LETTER_WIDTH, 200) / 2 + 10;
      const hasRoom = labels.every(
        (other) => Math.abs(other.x - x) > other.reach + reach || Math.abs(other.y - y) > LABEL_HEIGHT,
      );
      if (hasRoom) labels.push({ x, y, reach });
      const pin = this.pins.get(marker) ?? part("pins").appendChild(this.pinOf(marker));
      pin.style.translate = `${x.toFixed(1)}px ${y.toFixed(1)}px`;
      pin.classList.toggle("crowded", !hasRoom);
      // An open label keeps to the screen.
      pin.classList.toggle("under", marker === this.chosen && y < height / 3);
      pin.style.setProperty("--shift", marker === this.chosen ? `${(-100 * x) / width}%` : "-50%");
      pin.ariaExpanded = String(marker === this.chosen);
      pins.set(marker, pin);
    }
    for (const [marker, pin] of this.pins) if (!pins.has(marker)) pin.remove();
    this.pins = pins;
  }

  private pinOf(marker: Marker): HTMLElement {
    const label = make("span", "", "label");
    label.append(make("b", marker.name));
    if (marker.description) label.append(make("span", marker.description, "more"));
    if (marker.name !== placeText(marker.position)) label.append(make("small", placeText(marker.position), "more"));
    const pin = make("button", "", "pin");
    pin.append(label);
    pin.ariaLabel = marker.name;
    if (marker.color) pin.style.backgroundColor = marker.color;
    pin.onclick = () => this.choose(marker === this.chosen ? null : marker);
    return pin;
  }
}

/** Returns a marker's place in cells of the world. Whole numbers name a block, and mean the middle of its bottom. */
export function middleOf({ position: [x, y, z] }: Pick<Marker, "position">, scale: number): Vector {
  const middle = (value: number): number => (Number.isInteger(value) ? value + 0.5 : value) / scale;
  return [middle(x), y / scale, middle(z)];
}
