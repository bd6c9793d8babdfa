// The classes of native/scene.cpp, model.cpp, world.cpp and measures.cpp.
import type { Native } from "./engine.js";
import type * as t from "./types.js";

export interface NativeSceneClass {
  scenes(): t.BuiltInScene[];
  keys(): t.KeyInfo[];
  key(path: string): t.KeyInfo;
  load(name: string): NativeScene;
  fromText(toml: string, files: [name: string, content: string | Uint8Array][]): NativeScene;
}

/** Null erases a key or item, and a path alone adds a table. */
export type Edit = [path: string] | [path: string, value: t.Value | null];

/** What a scene and a world have in common. */
export interface NativeKeys extends Native {
  get(path: string): t.Value;
  set(path: string, value: t.Value): void;
  setMesh(name: string, vertices: ArrayLike<number>, triangles: ArrayLike<number>): void;
  setHeights(name: string, heights: ArrayLike<number>, columns: number): void;
  erase(path: string): void;
}

export interface NativeScene extends NativeKeys {
  copy(): NativeScene;
  isSet(path: string): boolean;
  applies(path: string): boolean;
  paths(): string[];
  add(path: string): void;
  names(section: t.Section): string[];
  warnings(): string[];
  toToml(): string;
}

export interface NativeBakerClass {
  bake(scene: NativeScene, species: string): t.BakedModel | null;
}

export interface NativeWorldClass {
  make(scene: NativeScene, boids: readonly t.NewBoid[] | undefined): NativeWorld;
  fromBytes(checkpoint: Uint8Array): NativeWorld;
  toHost(convention: t.Convention, vector: t.Point, dimensions: number): t.Vector;
  toScene(convention: t.Convention, vector: t.Point, dimensions: number): t.Vector;
}

export interface NativeWorld extends NativeKeys {
  copy(): NativeWorld;
  handle(path: string): number;
  path(handle: number): string;
  toBytes(): Uint8Array;
  restore(checkpoint: Uint8Array): void;
  checksum(): number;
  step(steps: number): void;
  advance(seconds: number, mostSteps: number): number;
  dimensions(): 2 | 3;
  count(species: t.Species | undefined): number;
  steps(): number;
  time(): number;
  interpolation(): number;
  scene(): NativeScene;
  apply(edits: Edit[]): void;
  setStepping(stepping: string): void;
  profile(): Record<string, number>;
  setScene(scene: NativeScene): void;
  read(buffers: t.Buffers): number;
  boid(id: number): t.Boid;
  add(boids: readonly t.NewBoid[]): number;
  remove(ids: ArrayLike<number>): void;
  update(boids: readonly t.BoidUpdate[]): void;
  setForces(ids: ArrayLike<number>, forces: ArrayLike<number>): void;
  setTrait(key: string, ids: ArrayLike<number>, values: ArrayLike<number>): void;
  trait(key: string): Float32Array;
  pairs(radius: number | undefined): t.Pairs;
  state(id: number): string;
  endings(id: number): string[];
  setState(ids: ArrayLike<number>, state: string): void;
  setSpecies(ids: ArrayLike<number>, species: t.Species): void;
  events(): t.BoidEvent[];
  within(point: t.Point, radius: number): t.Neighbor[];
  nearest(point: t.Point, k: number): t.Neighbor[];
  cast(from: t.Point, to: t.Point, radius: number, targets: t.Targets): t.Hit | null;
  placement(path: string): t.Placement;
  teleport(path: string, at: t.Point): void;
  shiftOrigin(origin: t.Point): void;
  warnings(): string[];
  polarization(): number | null;
  explain(id: number): t.Explanation;
}

export interface NativeGaugeClass {
  measureWorld(world: NativeWorld, species: string, link: number | undefined): t.Measures;
  correlateWorld(world: NativeWorld, species: string, bins: number): t.Correlation;
  measureFrame(frame: t.Frame): t.Measures;
  correlateFrame(frame: t.Frame, bins: number): t.Correlation;
}
