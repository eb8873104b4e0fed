import { Crew, Dismissed } from "./crew";
import { plainName } from "./dom";
import { type Candidate, joined, takesResources, worldsIn } from "./files";
import { type Choice, showHeading } from "./heading";
import type { Link } from "./link";
import { type DroppedFile, type FileSource, textOf, type World } from "./messages";
import { DownloadError } from "./network";
import type { Message, Notices } from "./notices";
import type { Opener } from "./opener";
import type { Stage } from "./stage";

interface Attempt {
  source: FileSource;
  name: string;
  /** All the worlds among its files. */
  candidates: Candidate[];
  view: Link | "keep";
  /** Whether it may replace the world on show even if a part of it is damaged. */
  isForced?: boolean;
}

/** Shows the files that the visitor has dropped or chosen. */
export class LocalFiles {
  /** It is called when one of them takes the stage. */
  onShown = (): void => undefined;

  private shown: { attempt: Attempt; crew: Crew } | null = null;
  /** Textures that came before their map. */
  private spare: DroppedFile[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly opener: Opener,
    private readonly notices: Notices,
    private readonly isLinked: boolean,
  ) {}

  async take(files: DroppedFile[]): Promise<void> {
    const candidates = await worldsIn(files);
    const [first] = candidates;
    const shown = this.shown?.crew === this.stage.show?.crew ? this.shown?.attempt : undefined;
    this.notices.say("opening");
    if (first) {
      const source = {
        files: takesResources(first.path) ? joined(this.spare.splice(0), files) : files,
        path: first.path,
      };
      const others = /\.json$/i.test(first.path) ? [] : candidates.slice(1).map(({ name }) => name);
      const named =
        others.length > 3
          ? `${others.length} other worlds are`
          : `${others.join(" and ")} ${others.length > 1 ? "are" : "is"}`;
      const notes = others.length > 0 ? [`One world is shown at a time: ${named} in the list at the top left`] : [];
      void this.open({ source, name: first.name, candidates, view: { mode: "orbit" } }, notes);
    } else if (files.length === 0) {
      this.notices.say("opening", { text: "There is no file in what was dropped", isError: true });
    } else if (shown && takesResources(shown.source.path)) {
      void this.open({ ...shown, source: { ...shown.source, files: joined(shown.source.files, files) }, view: "keep" });
    } else {
      this.spare = joined(this.spare, files);
      const name = files.length === 1 ? files[0]?.path : `${files.length} files`;
      this.notices.say("opening", {
        text: `${name}: these are textures or other parts of a map or a mesh; now drop that`,
      });
    }
  }

  private async open(attempt: Attempt, notes: string[] = []): Promise<void> {
    const crew = new Crew(attempt.source, null);
    const warnings: Message[] = [];
    const say = (...messages: Message[]): void => this.notices.say("opening", ...messages);
    say();
    try {
      const world = await this.opener.open(crew, attempt.name, (text) => warnings.push(this.messageOf(attempt, text)));
      const isEmpty = world.voxels === 0 && world.objects === 0;
      if (this.stage.show && !attempt.isForced && (isEmpty || world.isDamaged)) {
        crew.dismiss();
        const text = `${attempt.name} ${isEmpty ? "is empty" : "is damaged"}, so the world on show stays`;
        const action = { label: "Open it anyway", run: () => void this.open({ ...attempt, isForced: true }) };
        return say({ text, isError: true, action }, ...warnings);
      }
      this.adopt(attempt, crew, world);
      say(...notes.map((text) => ({ text })), ...warnings);
    } catch (error) {
      if (error instanceof Dismissed) return;
      const message = { ...this.messageOf(attempt, textOf(error)), isError: true };
      if (error instanceof DownloadError)
        message.action = { label: "Retry", run: () => void this.open(attempt, notes) };
      say(message, ...warnings);
    }
  }

  /** Names the file, and puts a button in place of a flag of the command. */
  private messageOf(attempt: Attempt, given: string): Message {
    let text = given
      .replace(/^\.(: |\/)/, "")
      .replace(/; --dimension chooses .*/, "; the list at the top left has them");
    if (!text.startsWith(attempt.name)) text = `${attempt.name}: ${text}`;
    const advice = /; --unfinished reads[^;]*/;
    if (!advice.test(text)) return { text: text.replace(", even with --unfinished", "") };
    const run = (): void => void this.open({ ...attempt, source: { ...attempt.source, unfinished: true } });
    return { text: text.replace(advice, ""), action: { label: "Show unfinished chunks", run } };
  }

  private adopt(attempt: Attempt, crew: Crew, world: World): void {
    const { source, candidates } = attempt;
    const other = (changes: Partial<FileSource>, name: string): void =>
      void this.open({
        source: { ...source, ...changes },
        name,
        candidates,
        view: this.stage.settings,
        isForced: true,
      });
    const choices = candidates.flatMap(({ path, name }): Choice[] => {
      if (path !== source.path || world.dimensions.length < 2)
        return [
          { label: name, isCurrent: path === source.path, choose: () => other({ path, dimension: undefined }, name) },
        ];
      return world.dimensions.map((dimension) => ({
        label: plainName(dimension),
        isCurrent: dimension === world.dimension,
        choose: () => other({ dimension }, name),
      }));
    });
    this.shown = { attempt, crew };
    this.onShown();
    showHeading(attempt.name, world, choices);
    this.stage.adopt({ crew, world, scale: 1, isLinked: this.isLinked }, attempt.view);
  }
}
