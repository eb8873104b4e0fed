import { make, part } from "./dom";

export interface Message {
  text: string;
  isError?: boolean;
  action?: { label: string; run: () => void };
}

/** A file may cause any number of warnings. */
const MOST_SHOWN = 100;

/** The box of warnings and errors. Each topic's messages replace its earlier ones. */
export class Notices {
  private readonly topics = new Map<string, Message[]>();
  /** A topic that was dismissed stays away until it has been cleared, even if it is said again. */
  private readonly dismissed = new Set<string>();

  constructor() {
    part("dismiss").onclick = () => {
      for (const topic of this.topics.keys()) this.dismissed.add(topic);
      this.update();
    };
  }

  say(topic: string, ...messages: Message[]): void {
    const summary = (list: Message[] = []): string => list.map(({ text }) => text).join("\n");
    // A button that is being pressed must not be replaced.
    if (summary(this.topics.get(topic)) === summary(messages)) return;
    if (messages.length > 0) this.topics.set(topic, messages);
    else this.topics.delete(topic);
    if (messages.length === 0) this.dismissed.delete(topic);
    this.update();
  }

  private update(): void {
    const all = [...this.topics].flatMap(([topic, messages]) => (this.dismissed.has(topic) ? [] : messages));
    const items = all.slice(0, MOST_SHOWN).map(({ text, action }) => {
      const item = make("li");
      item.append(make("span", text));
      if (action) item.append(Object.assign(make("button", action.label), { onclick: action.run }));
      return item;
    });
    if (all.length > MOST_SHOWN) items.push(make("li", `And ${all.length - MOST_SHOWN} more`));
    part("message-text").replaceChildren(...items);
    part("message").className = all.some(({ isError }) => isError) ? "error" : "warning";
    part("message").hidden = all.length === 0;
  }
}
