// The address says what is on show, so that a reload, Back and Forward all work.
import type { Flock } from "./flock.js";
import type { Lesson } from "./lesson.js";
import { type Address, fitsLink, type Kept, readAddress, writeAddress } from "./link.js";
import { complain, state, withdraw } from "./notice.js";
import { type History, messageOf, type Source } from "./protocol.js";
import { fetchKept, keep } from "./shelf.js";
import { aboutScene } from "./words.js";

const USUAL_SCENE = "classic";

/** Safari refuses more than 100 changes of the address in 30 s. */
const WRITE_EVERY = 400; // milliseconds

/** These are about the scene before, or about what failed to replace it. */
function withdrawStale(): void {
  for (const topic of ["link", "bad link", "bad file", "value", "fault"]) withdraw(topic);
}

export class Navigation {
  readonly #kept = new WeakMap<Source, Kept>();
  /** The scene as the address last had it. One that failed stays there until an edit. */
  #written: string | undefined;
  #writtenAt = -Infinity;
  #opening = 0;
  /** The scene that the lesson has interrupted. */
  #interrupted: { hash?: string; history?: History } = {};

  constructor(
    private readonly flock: Flock,
    private readonly lesson: Lesson,
  ) {
    window.onhashchange = ({ newURL }) => {
      // This event comes late, and a frame may have written the old scene over the new address.
      history.replaceState(history.state, "", newURL);
      void this.#follow();
    };
    // Before whatever a click does, so that the entry that it leaves behind is up to date.
    addEventListener("click", () => this.#write(), { capture: true });
    addEventListener("change", () => this.#write(), { capture: true });
    void this.#follow();
  }

  /** None before a scene is open. */
  get hash(): string | undefined {
    const { link } = this.flock;
    return link && writeAddress({ ...link, source: this.#kept.get(link.source) ?? link.source });
  }

  /** Shows a source as a new entry of the history, and gives its warnings. */
  async visit(source: Source): Promise<string[]> {
    const opening = this.#begin();
    try {
      const isKept = "toml" in source && !fitsLink(source);
      const kept = Date.now().toString(36);
      if (isKept) this.#kept.set(source, { kept, title: source.title });
      const warnings = await this.flock.open({ source, changes: [] });
      this.lesson.close();
      withdrawStale();
      // Only a scene that has opened takes a place in the store.
      if (isKept) await keep(kept, source);
      history.pushState(
        null,
        "",
        writeAddress({ source: this.#kept.get(source) ?? source, changes: [] }),
      );
      this.#written = undefined;
      return warnings;
    } finally {
      this.#end(opening);
    }
  }

  /** Call this on every frame. */
  update(now: number): void {
    if (now - this.#writtenAt > WRITE_EVERY && this.#write()) this.#writtenAt = now;
  }

  #write(): boolean {
    const { hash } = this;
    if (!hash || hash === this.#written || this.#opening > 0 || this.lesson.running) return false;
    history.replaceState(null, "", (this.#written = hash));
    return true;
  }

  /** The address is left alone until the latest opening has ended. */
  #begin(): number {
    return (this.#opening = performance.now());
  }

  #end(opening: number): void {
    if (opening === this.#opening) this.#opening = 0;
  }

  async #follow(): Promise<void> {
    const opening = this.#begin();
    state("file", false);
    try {
      await this.#show(readAddress(location.hash, USUAL_SCENE));
    } catch (error) {
      const why = aboutScene(messageOf(error), "its scene");
      complain(
        "bad link",
        `This link doesn't work: ${why} ` +
          "What you see is not the scene that was sent. Ask for the whole link again.",
      );
      await this.#makeDo();
    }
    this.#end(opening);
  }

  async #show(address: Address): Promise<void> {
    if (address.lesson !== undefined) {
      if (!this.lesson.running)
        this.#interrupted = { hash: this.hash, history: this.flock.asked?.history };
      return this.lesson.show(address.lesson).then(withdrawStale);
    }
    const resumes = this.lesson.running && writeAddress(address) === this.#interrupted.hash;
    const source = "kept" in address.source ? await this.#fetch(address.source) : address.source;
    if (!source) return;
    await this.flock.open(
      { ...address, source },
      undefined,
      resumes ? this.#interrupted.history : undefined,
    );
    this.lesson.close();
    withdrawStale();
    this.#written = undefined;
    state(
      "link",
      address.doubtful &&
        "This link may have been cut off. If so, this is not the scene that was sent.",
    );
  }

  /** Where the files are gone, it asks for them. */
  async #fetch(kept: Kept): Promise<Source | undefined> {
    const source = await fetchKept(kept.kept);
    if (source) {
      this.#kept.set(source, kept);
      return source;
    }
    complain(
      "bad link",
      `The scene "${kept.title}" came from files that this browser doesn't have, ` +
        "so this is another one. Press Load, and choose those files.",
    );
    await this.#makeDo();
    return undefined;
  }

  /** Shows some scene, and leaves the address that failed for the user to see. */
  async #makeDo(): Promise<void> {
    if (!this.flock.asked) await this.flock.open({ source: { name: USUAL_SCENE }, changes: [] });
    this.#written = this.hash;
  }
}
