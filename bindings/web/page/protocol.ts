// What the page and its worker say to each other. The page sends a request for each frame, and
// sends no other until that is answered.
import type { BuiltInScene, KeyInfo, Value, Vector } from "../src/types.js";

/** No flock is lowered below this. */
export const FEWEST = 500;
/** More would take the tab's memory. */
export const MOST = 500_000;

/** In CSS pixels. */
export type Pixel = [x: number, y: number];

/** `null` returns a key to its default, or removes an item. */
export type Change = [path: string, value: Value | null];

/** The text of a scene's file, with the files that it names. */
export interface OwnSource {
  toml: string;
  title: string;
  files: [path: string, content: Blob][];
}

export type Source = { name: string } | OwnSource;

/** How a scene differs from its source. */
export interface Tuning {
  /** Of the scene's largest species. */
  count?: number;
  seed?: bigint;
  changes: Change[];
}

export interface Link extends Tuning {
  source: Source;
}

/** The page keeps a copy of the worker's, for the next worker. The next version is the last. */
export interface History {
  undoable: Tuning[];
  redoable: Tuning[];
}

export interface Load {
  count: number;
  /** Steps for each simulated second. */
  stepRate: number;
}

/** A time that the flock has already flown, under other keys, when it is first shown. */
export interface Prelude {
  seconds: number;
  changes: Change[];
}

/** A key of one scene, with its entry in the schema. */
export interface Key extends KeyInfo {
  section: string;
  /** The name of the species, goal or obstacle. */
  item: string;
  /** The rest of the path, after any state, trigger or pair rule, such as `vision.radius`. */
  within: string;
  applies: boolean;
  given: boolean;
  value: Value;
  /** What the source has, if it has the key's item. */
  original?: Value;
}

/** The scene as the user asked for it, however few of its boids this device runs. */
export interface Asked {
  tuning: Tuning;
  history: History;
  toml: string;
  species: string[];
  chosen: string;
  /** Of the world, the chosen species, and as many other items as a panel can hold. */
  keys: Key[];
  unlistedItems: number;
  whole: Load;
  running: Load;
}

export interface View {
  paused: boolean;
  timeScale: number;
  showIndex: boolean;
  showTurbulence: boolean;
  showRoutes: boolean;
  /** A place among the tools. */
  tool: number;
  /** The paths of the keys that are in view in place of the rules. */
  featured: string[];
}

export interface Status {
  /** Goes up whenever the scene changes. */
  revision: number;
  count: number;
  steps: number;
  species: number;
  selected: boolean;
  following: boolean;
  outOfView: boolean;
  polarization: number | null;
  stepMilliseconds: number | null;
}

export interface Label {
  text: string;
  color: Vector;
  x: number;
  y: number;
}

export interface Catalog {
  scenes: BuiltInScene[];
  tools: { name: string; help: string }[];
}

export interface Timing {
  milliseconds: number;
  /** Whether it is scaled up from fewer boids, since all would take too long. */
  estimated: boolean;
}

/** A command that fails changes nothing. */
export interface Commands {
  catalog(): Catalog;
  textOf(file: File): string;
  /** Gives the scene's warnings. */
  open(link: Link, prelude?: Prelude, history?: History): string[];
  set(...change: Change): void;
  /** Until this, changes of one key are undone together. */
  endGesture(): void;
  undo(): void;
  redo(): void;
  restart(): void;
  /** Slows the steps or, if that has been done, shows a share of the boids that run now. */
  lower(share: number): void;
  runAll(): void;
  timeWith(index: string): Timing;
  step(): void;
  chooseSpecies(place: number): void;
  select(any: boolean): void;
  follow(on: boolean): void;
  press(...pixel: Pixel): void;
  hold(...pixel: Pixel): void;
  release(): void;
  cancel(): void;
  pan(...pixels: Pixel): void;
  orbit(...pixels: Pixel): void;
  zoom(factor: number, ...pixel: Pixel): void;
  resetCamera(): void;
}

export type Command = {
  [Name in keyof Commands]: [Name, ...Parameters<Commands[Name]>];
}[keyof Commands];

export interface Request {
  view: View;
  size: Pixel;
  /** Device pixels for each CSS pixel. */
  sharpness: number;
  font: string;
  commands: Command[];
  /** The real time that has passed. */
  seconds: number;
}

export type Outcome = { result: unknown } | { error: string };

export interface Answer {
  /** One for each command. */
  outcomes: Outcome[];
  status: Status;
  /** If it has changed. */
  asked?: Asked;
  /** None while the graphics context is lost. */
  picture?: ImageBitmap;
  labels: Label[];
  /** Why the flock couldn't go on. */
  fault?: string;
}

/** The worker can't start, or can't go on. */
export interface Breakdown {
  broken: string;
}

export function messageOf(error: unknown): string {
  const { message = error } = Object(error) as { message?: unknown };
  return typeof message === "string" ? message : "the browser gave no reason";
}
