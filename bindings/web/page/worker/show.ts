// The class of native/show.cpp, and how to start it.
import { type Native, nativeClass, startEngine } from "../../src/engine.js";
import type { NativeScene, NativeSceneClass } from "../../src/native.js";
import type { Value } from "../../src/types.js";
import type { Catalog, Label, Status, View } from "../protocol.js";

export interface Show extends Native {
  /** Starts a scene, lowered as far as this device needs. */
  open(scene: NativeScene): void;
  restart(): void;
  lower(share: number): void;
  runAll(): void;
  /** The scene that was asked for, and the lowered one that runs. */
  scene(): NativeScene;
  runningScene(): NativeScene;
  endGesture(): void;
  undo(): void;
  redo(): void;
  /** The ids of the versions that can be undone or, with `ahead`, redone. The next is the last. */
  versions(ahead: boolean): number[];
  versionAt(ahead: boolean, place: number): NativeScene;
  setHistory(undoable: NativeScene[], redoable: NativeScene[]): void;
  setScene(scene: NativeScene): void;
  set(path: string, value: Value): void;
  erase(path: string): void;
  step(): void;
  advance(seconds: number): void;
  pass(seconds: number): void;
  configure(view: View): void;
  chooseSpecies(place: number): void;
  select(any: boolean): void;
  follow(on: boolean): void;
  status(): Status;
  press(x: number, y: number): void;
  hold(x: number, y: number): void;
  release(): void;
  cancel(): void;
  resize(width: number, height: number): void;
  pan(x: number, y: number): void;
  orbit(x: number, y: number): void;
  zoom(factor: number, x: number, y: number): void;
  resetCamera(): void;
  startPainting(): void;
  stopPainting(): void;
  paint(width: number, height: number, sizeOf: (text: string) => [number, number]): Label[];
}

export interface PageEngine {
  Scene: NativeSceneClass;
  Show: {
    make(): Show;
    shownValue(scene: NativeScene, path: string): Value;
    totalCount(scene: NativeScene): number;
    affordableCount(scene: NativeScene, stepSeconds: number): number;
    stepSeconds(scene: NativeScene, total: number): number;
    textOf(name: string, bytes: Uint8Array): string;
    tools(): Catalog["tools"];
  };
  /** Emscripten's table of WebGL contexts. */
  GL: {
    registerContext(context: WebGL2RenderingContext, options: { majorVersion: 2 }): number;
    makeContextCurrent(handle: number): void;
  };
}

export async function startPageEngine(): Promise<PageEngine> {
  const engine = await startEngine();
  const classes = { Scene: nativeClass(engine, "Scene"), Show: nativeClass(engine, "Show") };
  return { ...classes, GL: engine.GL } as PageEngine;
}

/** Frees the scene after its use. */
export function borrow<T>(scene: NativeScene, use: (scene: NativeScene) => T): T {
  try {
    return use(scene);
  } finally {
    scene.delete();
  }
}
