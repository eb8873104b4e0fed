// The panel that names the world on show, and offers its siblings.

import { element, make, part } from "./dom";
import type { World } from "./messages";

export interface Choice {
  label: string;
  isCurrent: boolean;
  choose: () => void;
}

/** A published save's count of voxels would include the filler, and so mean nothing. */
export function showHeading(name: string, world: World, choices: Choice[], { scale = 1, isCounted = true } = {}): void {
  const size = world.max.map((most, axis) => ((most - (world.min[axis] ?? 0) + 1) * scale).toLocaleString("en"));
  const facts = world.voxels > 0 ? [size.join(" × ")] : [];
  if (world.voxels > 0 && isCounted) facts.push(`${world.voxels.toLocaleString("en")} voxels`);
  if (world.objects > 0) facts.push(`${world.objects.toLocaleString("en")} object${world.objects > 1 ? "s" : ""}`);
  document.title = part("name").textContent = name;
  part("facts").textContent = facts.join(" · ") || "This world is empty";

  const select = element("choices", HTMLSelectElement);
  const current = choices.findIndex(({ isCurrent }) => isCurrent);
  select.replaceChildren(...choices.map(({ label }) => make("option", label)));
  select.selectedIndex = current;
  select.hidden = choices.length < 2;
  select.onchange = () => {
    const choice = choices[select.selectedIndex];
    // It names what is on show, until the other has opened.
    select.selectedIndex = current;
    select.blur();
    choice?.choose();
  };
}
