// Text from a file enters the page only through `textContent`.

export function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

export function part(id: string): HTMLElement {
  return element(id, HTMLElement);
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  text = "",
  className = "",
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** Turns a name such as "minecraft:oak_stairs[half=top]" into "Oak stairs". */
export function plainName(name: string): string {
  const words = name.replace(/^minecraft:|\[.*/g, "").replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function placeText(place: readonly number[]): string {
  return place.map((value) => Math.floor(value)).join(", ");
}
