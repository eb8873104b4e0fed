// Puts the page together.

import { element, part } from "./dom";
import { chosenFiles, droppedFiles } from "./files";
import { linkIn } from "./link";
import { LocalFiles } from "./local";
import { type DroppedFile, textOf } from "./messages";
import { Notices } from "./notices";
import { Opener } from "./opener";
import { Search } from "./search";
import { Site } from "./site";
import { Stage } from "./stage";

const NEEDS_SERVER = "Browsers run this page only from a web server. In its folder, try: python3 -m http.server";

const manifest = document.querySelector<HTMLMetaElement>("meta[name=cairn-world]")?.content;
const isServed = location.protocol !== "file:";
const notices = new Notices();
const stage = new Stage(notices);
const opener = new Opener();
const search: Search = new Search((destination) => (site?.isShown ? site : stage).visit(destination));
const site = manifest && isServed ? new Site(manifest, stage, opener, notices, search) : null;
// A site's address must keep leading to that site.
const local = new LocalFiles(stage, opener, notices, !site);

function take(files: Promise<DroppedFile[]>): void {
  if (!isServed) return;
  files
    .then((all) => local.take(all))
    .catch((error: unknown) => notices.say("opening", { text: textOf(error), isError: true }));
}

function acceptFiles(): void {
  for (const [id, buttons] of Object.entries({
    chooser: ["choose", "open"],
    "folder-chooser": ["choose-folder", "open-folder"],
  })) {
    const chooser = element(id, HTMLInputElement);
    for (const button of buttons) part(button).onclick = () => chooser.click();
    chooser.onchange = () => {
      if (chooser.files?.length) take(Promise.resolve(chosenFiles(chooser.files)));
      chooser.value = "";
    };
  }
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    if (event.dataTransfer) take(droppedFiles(event.dataTransfer));
  });
}

/** Within another page, the map leaves scrolling to that page until it is clicked. */
function embed(): void {
  document.body.classList.add("embedded");
  stage.controls.isWheelFree = false;
  stage.controls.onWheelRefused = () => part("wheel-hint").animate({ opacity: [1, 1, 0] }, 1800);
  const link = element("alone", HTMLAnchorElement);
  link.href = location.href;
  link.onpointerdown = link.onfocus = () => (link.href = location.href);
}

function followAddress(): void {
  const link = linkIn(location.hash, stage.aspect);
  if (site) site.follow(link);
  else if (link.view) stage.follow(link);
}

opener.onIdle = () => (part("welcome").hidden = stage.show !== null || site !== null);
local.onShown = () => {
  site?.leave();
  search.set([]);
  stage.pins.set([], 1);
  part("back").hidden = !site;
};
if (site) {
  site.onShown = () => {
    if (!part("back").hidden) notices.say("opening");
    part("back").hidden = true;
  };
}
part("back").onclick = followAddress;
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === part("search")) return;
  event.preventDefault();
  part("search").focus();
});
acceptFiles();
if (site && window.self !== window.top) embed();
opener.onIdle();
if (site) followAddress();
if (!isServed) notices.say("opening", { text: NEEDS_SERVER, isError: true });
