// Where scenes come from and go to: the picker, files, and the copied link.
import { find } from "./dom.js";
import { download, readFiles } from "./files.js";
import type { Flock } from "./flock.js";
import { LONGEST, writeAddress } from "./link.js";
import type { Navigation } from "./navigation.js";
import { attempt, complain, mention, onPress, state } from "./notice.js";
import { type Catalog, messageOf, type Source } from "./protocol.js";
import { aboutScene } from "./words.js";

const LIST = new Intl.ListFormat("en");

function titleOf(source: Source): string {
  return "name" in source ? source.name.toLowerCase() : source.title;
}

export class SceneLibrary {
  readonly #picker = find("select", "scene");
  readonly #own = new Option();
  readonly #descriptions: Map<string, string>;
  #shown: Source | undefined;

  constructor(
    { scenes }: Catalog,
    private readonly flock: Flock,
    private readonly navigation: Navigation,
  ) {
    this.#descriptions = new Map(scenes.map((scene) => [scene.name, scene.description]));
    this.#picker.append(...scenes.map(({ name }) => new Option(name)));
    this.#picker.onchange = () => {
      state("file", false);
      attempt(navigation.visit({ name: this.#picker.value }));
    };

    const chooser = find("input", "file");
    find("button", "load").onclick = () => chooser.click();
    chooser.onchange = () => {
      void this.#load([...(chooser.files ?? [])]);
      chooser.value = "";
    };
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      event.preventDefault();
      void this.#load([...(event.dataTransfer?.files ?? [])]);
    };
    onPress("download", async () => {
      await flock.upToDate();
      if (flock.asked) download(`${titleOf(flock.source)}.toml`, flock.asked.toml);
    });
    onPress("share", () => this.#share());
  }

  /** Brings the picker up to date with the scene. */
  update(): void {
    const { source } = this.flock;
    if (this.#shown === (this.#shown = source)) return;
    state("share", false);
    const title = titleOf(source);
    if ("name" in source) {
      this.#own.remove();
      this.#picker.value = title;
    } else {
      this.#picker.append(Object.assign(this.#own, { text: title, disabled: true }));
      this.#own.selected = true;
    }
    const description = "name" in source ? this.#descriptions.get(title) : undefined;
    find("p", "description").textContent = description ?? "A scene of your own.";
  }

  async #load(chosen: File[]): Promise<void> {
    if (chosen.length === 0) return;
    let name = "the scene";
    try {
      const read = await readFiles(this.flock.remote, chosen);
      name = read.name;
      const warnings = await this.navigation.visit(read.source);
      const notes = warnings.slice(0, 2).map((warning) => aboutScene(warning, name));
      if (read.unused.length > 0)
        notes.unshift(`Left out ${LIST.format(read.unused)}, which ${name} doesn't name.`);
      state("file", false);
      state("file", notes.join("\n"));
    } catch (error) {
      complain("bad file", `Nothing was loaded. ${aboutScene(messageOf(error), name)}`);
    }
  }

  async #share(): Promise<void> {
    await this.flock.upToDate();
    const { link } = this.flock;
    if (!link) return;
    const say = (text: string): void => (state("share", false), state("share", text));
    const files = "files" in link.source ? link.source.files.map(([path]) => path) : [];
    if (files.length > 0)
      return say(
        `A link can't hold files. Press Download, and send that with ${LIST.format(files)}.`,
      );
    const hash = writeAddress(link);
    if (hash.length > LONGEST)
      return say("This scene is too long for a link. Press Download, and send the file.");
    try {
      await navigator.clipboard.writeText(new URL(hash, location.href).href);
      mention("Copied a link that replays this scene from its start.");
    } catch {
      say("Copy the address from the browser's bar. It replays this scene from its start.");
    }
  }
}
