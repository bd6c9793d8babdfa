import { nativeClass } from "./engine.js";
import { engine, Keyed } from "./keyed.js";
import { Gauge } from "./measures.js";
import type { NativeScene, NativeWorld, NativeWorldClass } from "./native.js";
import { flatten, Scene } from "./scene.js";
import type * as t from "./types.js";

const Native = nativeClass(engine, "World") as NativeWorldClass;

function withScene<T>(source: Scene | t.Keys, use: (scene: NativeScene) => T): T {
  const scene = new Scene(source);
  try {
    return use(scene.native);
  } finally {
    scene.dispose();
  }
}

/** A running flock. Setting a `count` adds boids, or removes the species' newest. */
export class World extends Keyed {
  /** @internal */
  override get native(): NativeWorld {
    return super.native as NativeWorld;
  }

  /** Given `boids` replace the scene's spawning. Without ids, they are numbered from 0. */
  constructor(scene: Scene | t.Keys, boids?: readonly (t.NewBoid & { id?: number })[]);
  /** @internal */
  constructor(make: () => NativeWorld);
  constructor(source: Scene | t.Keys | (() => NativeWorld), boids?: readonly t.NewBoid[]) {
    if (typeof source === "function") super(source());
    else super(withScene(source, (scene) => Native.make(scene, boids)));
  }

  /** Resumes from a checkpoint, with the bits of an unbroken run. */
  static fromBytes(checkpoint: Uint8Array): World {
    return new World(() => Native.fromBytes(checkpoint));
  }

  /** A copy runs on by itself, to the same bits. */
  copy(): World {
    return new World(() => this.native.copy());
  }

  /** A checkpoint: what a `.volery` file holds. */
  toBytes(): Uint8Array {
    return this.native.toBytes();
  }

  /** Becomes the world of a checkpoint: a rollback. */
  restore(checkpoint: Uint8Array): void {
    this.native.restore(checkpoint);
  }

  /** Of the simulation alone, for peers to compare. No drawing or reading changes it. */
  checksum(): number {
    return this.native.checksum();
  }

  step(steps = 1): void {
    this.native.step(steps);
  }

  /**
   * Takes the fixed steps that fit into `seconds` plus what earlier calls left over, and returns
   * how many. Time beyond `mostSteps` is dropped, so a slow machine gets a slow flock.
   */
  advance(seconds: number, mostSteps = 1000): number {
    return this.native.advance(seconds, mostSteps);
  }

  get dimensions(): 2 | 3 {
    return this.native.dimensions();
  }

  get steps(): number {
    return this.native.steps();
  }

  /** Simulated seconds. */
  get time(): number {
    return this.native.time();
  }

  /** How far through the last step a frame should be drawn, from 0 to 1. */
  get interpolation(): number {
    return this.native.interpolation();
  }

  /** The number of all boids, or of one species'. */
  count(species?: t.Species): number {
    return this.native.count(species);
  }

  /** A copy of the scene. */
  scene(): Scene {
    return new Scene(() => this.native.scene());
  }

  /** A number for an item such as `goals.hive`, which lasts as long as the item does. */
  handle(path: string): number {
    return this.native.handle(path);
  }

  /** The item that has a handle. */
  path(handle: number): string {
    return this.native.path(handle);
  }

  /** Changes a key within the item of a handle, such as `at`. It never adds an item. */
  setItem(handle: number, key: string, value: t.Value): void {
    this.set(`${this.path(handle)}.${key}`, value);
  }

  /** Makes all of the changes or none, and costs what it changes. Only a table adds a species. */
  apply(changes: t.Changes): void {
    this.native.apply(flatten(changes));
  }

  /**
   * With "sliced", each `advance` computes a part of the next step, and an edit acts one step
   * later. WebAssembly has one thread, so "background" is the same.
   */
  setStepping(stepping: "immediate" | "sliced" | "background"): void {
    this.native.setStepping(stepping);
  }

  /** The seconds in each phase of the step since the last call. The first call gives zeros. */
  profile(): Record<string, number> {
    return this.native.profile();
  }

  /** Takes a whole other scene. Boids live on unless their species is gone. */
  setScene(scene: Scene | t.Keys): void {
    withScene(scene, (native) => this.native.setScene(native));
  }

  /** Fills the caller's arrays, and returns how many boids that was. */
  read(buffers: t.Buffers): number {
    return this.native.read(buffers);
  }

  /** A new array of the ids, in rising order. */
  ids(): Uint32Array {
    const ids = new Uint32Array(this.count());
    this.read({ ids });
    return ids;
  }

  /** A new array of x, y and z for each boid, in id order. */
  positions(): Float32Array {
    const positions = new Float32Array(3 * this.count());
    this.read({ positions });
    return positions;
  }

  /** A new array of x, y and z for each boid, in id order. */
  velocities(): Float32Array {
    const velocities = new Float32Array(3 * this.count());
    this.read({ velocities });
    return velocities;
  }

  boid(id: number): t.Boid {
    return this.native.boid(id);
  }

  /** Adds boids, and returns the first of their consecutive new ids. */
  add(boids: readonly t.NewBoid[]): number {
    return this.native.add(boids);
  }

  remove(ids: ArrayLike<number>): void {
    this.native.remove(ids);
  }

  update(boids: readonly t.BoidUpdate[]): void {
    this.native.update(boids);
  }

  /** Sets the host's own acceleration, as x, y and z for each id. It lasts until set again. */
  setForces(ids: ArrayLike<number>, forces: ArrayLike<number>): void {
    this.native.setForces(ids, forces);
  }

  /** Gives boids their own values of a key such as `speed.max`. NaN is their species' again. */
  setTrait(key: string, ids: ArrayLike<number>, values: ArrayLike<number>): void {
    this.native.setTrait(key, ids, values);
  }

  /** The value of such a key that each boid acts by, in id order. */
  trait(key: string): Float32Array {
    return this.native.trait(key);
  }

  /** Who sees which flockmate or, with a radius, every ordered pair that is closer than that. */
  pairs(radius?: number): t.Pairs {
    return this.native.pairs(radius);
  }

  /** The name of a boid's state, which is empty in a species that has none. */
  state(id: number): string {
    return this.native.state(id);
  }

  /** What would end that state, a line for each trigger. */
  endings(id: number): string[] {
    return this.native.endings(id);
  }

  /** Puts boids into a state of their species, and starts their time in it anew. */
  setState(ids: ArrayLike<number>, state: string): void {
    this.native.setState(ids, state);
  }

  /** A boid keeps its state if the new species has one of that name. */
  setSpecies(ids: ArrayLike<number>, species: t.Species): void {
    this.native.setSpecies(ids, species);
  }

  /** What happened in the last `step` or `advance`, by step and then by id. */
  events(): t.BoidEvent[] {
    return this.native.events();
  }

  /** The boids closer than `radius`, across wrapped edges, the closest first. */
  within(point: t.Point, radius: number): t.Neighbor[] {
    return this.native.within(point, radius);
  }

  /** The `k` closest boids, across wrapped edges, the closest first. */
  nearest(point: t.Point, k = 1): t.Neighbor[] {
    return this.native.nearest(point, k);
  }

  /** The first boid's body or solid that a ball meets on a straight way. Radius 0 is a ray. */
  cast(
    from: t.Point,
    to: t.Point,
    options: { radius?: number; targets?: t.Targets } = {},
  ): t.Hit | null {
    return this.native.cast(from, to, options.radius ?? 0, options.targets ?? "all");
  }

  /** Where a goal or obstacle is now, as it may move by itself. */
  placement(path: string): t.Placement {
    return this.native.placement(path);
  }

  /** Moves an obstacle. Unlike after `set`, it pushes no boids on its way there. */
  teleport(path: string, at: t.Point): void {
    this.native.teleport(path, at);
  }

  /** Makes a point the new 0, by subtracting it from all places in the world and its scene. */
  shiftOrigin(origin: t.Point): void {
    this.native.shiftOrigin(origin);
  }

  /** What has gone wrong in the run, such as a goal that can't be reached. */
  warnings(): string[] {
    return this.native.warnings();
  }

  /** 1 when all boids head the same way, near 0 in disorder, and `null` without boids. */
  polarization(): number | null {
    return this.native.polarization();
  }

  /** Measures all boids, or one species. `link` defaults to the largest vision radius. */
  measure(options: { species?: string; link?: number } = {}): t.Measures {
    return Gauge.measureWorld(this.native, options.species ?? "", options.link);
  }

  /** How alike two boids' departures from the mean velocity are, by their distance. */
  correlation(options: { species?: string; bins?: number } = {}): t.Correlation {
    return Gauge.correlateWorld(this.native, options.species ?? "", options.bins ?? 40);
  }

  explain(id: number): t.Explanation {
    return this.native.explain(id);
  }
}

/** Turns a scene's position or direction into a host's. */
export function toHost(convention: t.Convention, vector: t.Point, dimensions = 3): t.Vector {
  return Native.toHost(convention, vector, dimensions);
}

/** Turns a host's position or direction into a scene's. */
export function toScene(convention: t.Convention, vector: t.Point, dimensions = 3): t.Vector {
  return Native.toScene(convention, vector, dimensions);
}
