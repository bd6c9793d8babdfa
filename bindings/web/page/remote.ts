// The page's end of the talk with its worker.
import type { Answer, Breakdown, Command, Commands, Outcome, Request } from "./protocol.js";

/** The code of worker/main.ts, which bundle.js puts in. */
declare const WORKER_SOURCE: string;

const WORKER_URL = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

const EDITS: (keyof Commands)[] = ["set", "endGesture", "undo", "redo"];

interface Call {
  command: Command;
  settle(outcome: Outcome): void;
}

/** Of two such commands in a row, the later does all that the earlier would. */
function supersedes([name, path]: Command, [earlier, earlierPath]: Command): boolean {
  return name === earlier && (name === "hold" || (name === "set" && path === earlierPath));
}

export class Remote {
  #worker: Worker;
  #waiting: Call[] = [];
  #sent: { calls: Call[]; at: number } | undefined;

  constructor(
    private readonly onAnswer: (answer: Answer, milliseconds: number) => void,
    private readonly onBreakdown: (message: string) => void,
  ) {
    this.#worker = this.#start();
  }

  /** For how many milliseconds the worker has been at its request. None if it is free. */
  get busyFor(): number | undefined {
    return this.#sent && performance.now() - this.#sent.at;
  }

  get hasCommands(): boolean {
    return this.#unanswered.length > 0;
  }

  /** Whether a change of this key has yet to be answered. */
  isSetting(path: string): boolean {
    return this.#unanswered.some(({ command }) => command[0] === "set" && command[1] === path);
  }

  get #unanswered(): Call[] {
    return [...(this.#sent?.calls ?? []), ...this.#waiting];
  }

  /** It goes with the next request. A call that is dropped or superseded never settles. */
  call<Name extends keyof Commands>(
    name: Name,
    ...parameters: Parameters<Commands[Name]>
  ): Promise<ReturnType<Commands[Name]>> {
    const command = [name, ...parameters] as unknown as Command;
    const last = this.#waiting.at(-1);
    if (last && supersedes(command, last.command)) this.#waiting.pop();
    return new Promise((resolve, reject) => {
      const settle = (outcome: Outcome): void =>
        "error" in outcome
          ? reject(new Error(outcome.error))
          : resolve(outcome.result as ReturnType<Commands[Name]>);
      this.#waiting.push({ command, settle });
    });
  }

  /** Only while the worker is free. */
  send(frame: Omit<Request, "commands">): void {
    const calls = this.#waiting.splice(0);
    this.#sent = { calls, at: performance.now() };
    this.#worker.postMessage({
      ...frame,
      commands: calls.map((call) => call.command),
    } satisfies Request);
  }

  /** Ends the worker at once, and starts a blank one. `first` makes its first calls. */
  startOver(first: () => void, keepsEdits: boolean): void {
    const edits = this.#unanswered.filter(({ command }) => EDITS.includes(command[0]));
    this.#waiting = [];
    this.#worker.terminate();
    this.#worker = this.#start();
    this.#sent = undefined;
    first();
    if (keepsEdits) this.#waiting.push(...edits);
  }

  #start(): Worker {
    const worker = new Worker(WORKER_URL);
    worker.onerror = ({ message }) =>
      this.onBreakdown(`The engine has stopped. Reload the page. (${message})`);
    worker.onmessage = ({ data }: MessageEvent<Answer | Breakdown>) => {
      if (worker !== this.#worker || !this.#sent) return;
      if ("broken" in data) return this.onBreakdown(data.broken);
      const { calls, at } = this.#sent;
      this.#sent = undefined;
      data.outcomes.forEach((outcome, i) => calls[i].settle(outcome));
      // Those who called go first, as they know which source the answer is about.
      queueMicrotask(() => this.onAnswer(data, performance.now() - at));
    };
    return worker;
  }
}
