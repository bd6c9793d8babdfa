/** A key's value. TOML's `inf` is `Infinity`, and a whole number beyond 2^53 is a `bigint`. */
export type Value = boolean | number | bigint | string | readonly Value[];

/** Keys in tables, as in a scene file. A name may be a dotted path. */
export interface Keys {
  readonly [name: string]: Value | Keys;
}

/** Like `Keys`, where null returns a key to its default or removes an item. */
export interface Changes {
  readonly [name: string]: Value | null | Changes;
}

/** What the engine throws for bad input. The place is there as far as it is known. */
export interface InputError extends Error {
  /** Such as "bad_value". */
  code: string;
  /** Of the key or item, such as "species.fish.speed.max". */
  path?: string;
  file?: string;
  line?: number;
}

/** A table of named things. */
export type Section =
  | "species"
  | "goals"
  | "obstacles"
  | "perches"
  | "emitters"
  | "sinks"
  | "observers"
  | "formations"
  | "cues"
  | `species.${string}.${"states" | "triggers" | "pairs"}`;

/** x, y, z. A 2D world reports 0 for z. */
export type Vector = [x: number, y: number, z: number];

/** x, y and z, or just x and y. */
export type Point = ArrayLike<number>;

/** A species' name, its handle, or its index in `scene.names("species")`. */
export type Species = string | number;

export interface Boid {
  id: number;
  /** Its index in `scene.names("species")`. */
  species: number;
  position: Vector;
  velocity: Vector;
  /** 0 means its species' mass. */
  mass: number;
}

export interface NewBoid {
  position: Point;
  velocity?: Point;
  /** The first, unless given. */
  species?: Species;
  mass?: number;
}

/** What is left out stays as it is. */
export interface BoidUpdate {
  id: number;
  position?: Point;
  velocity?: Point;
  species?: Species;
  mass?: number;
}

/** A host's axes. A scene's own are right-handed with +Y up, as in three.js. */
export interface Convention {
  zUp?: boolean;
  leftHanded?: boolean;
  /** Lays a 2D world flat, where it would stand upright. */
  ground?: boolean;
}

/** What `World.read` fills, in id order by default. An array may be longer than needed. */
export interface Buffers {
  ids?: Uint32Array;
  /** Indices in `scene.names("species")`. */
  species?: Uint32Array;
  /** x, y, z. After `advance`, between the last two steps. */
  positions?: Float32Array;
  /** x, y, z */
  velocities?: Float32Array;
  /** x, y, z, w. Turns a model that faces +Z, with +Y up, to the boid's heading and bank. */
  rotations?: Float32Array;
  /** Scale, rotation and position as 16 numbers, column after column. */
  matrices?: Float32Array;
  /** Indices in `scene.names("species.NAME.states")`. */
  states?: Uint32Array;
  /** For a shader: the phase of a beat or stride, the effort, the state, and its own number. */
  animation?: Float32Array;
  /**
   * Eight numbers that pose a `BakedModel`: two clips, each as its index plus how far it has run,
   * the weight of the second, and the lift. Then come the last step's changes of those four.
   */
  clips?: Float32Array;
  /** Of the model in `matrices`. */
  scale?: number;
  convention?: Convention;
  /** Leaves out the boids of all others. */
  onlySpecies?: Species;
  /**
   * Eight numbers that lead back to the start of the last step, for a vertex shader: the travel and
   * the phase's advance, and then the turn back and the effort's change. With this array, all
   * others hold the end of that step.
   */
  motion?: Float32Array;
  /** Gives up id order, which is faster. */
  anyOrder?: boolean;
  /**
   * Up to 16 planes, each as its inward normal and its constant. Boids outside are left out, and
   * the others come in any order.
   */
  frustum?: ArrayLike<number>;
  /** How far outside the frustum a boid is still read, besides a step's travel. */
  margin?: number;
  /** Receives the low and the high corner of what was read. */
  bounds?: Float32Array;
}

/** Four numbers for each texel, row after row. */
export interface Texture<Data> {
  data: Data;
  width: number;
  height: number;
}

/** The triangles of one material. Their fronts wind counterclockwise. */
export interface ModelPart {
  /** Its name in the file. */
  material: string;
  indices: Uint32Array;
  /** Fewer triangles, for boids that are far away. */
  farIndices: Uint32Array;
  /** Linear RGBA. */
  color: [number, number, number, number];
  /** Its index among the model's images. */
  image: number | null;
  /** For u and for v. */
  wrap: ("repeat" | "clamp" | "mirror")[];
  /** Whether the image is magnified without smoothing. */
  nearest: boolean;
  alphaMode: "opaque" | "mask" | "blend";
  alphaCutoff: number;
  doubleSided: boolean;
}

/** A species' `look.model`. It is centered, 1 long, and faces +Z with +Y up. */
export interface BakedModel {
  /** 12 numbers each, in the rest pose: the position, the normal, u and v, and linear RGBA. */
  vertices: Float32Array;
  parts: ModelPart[];
  /** In sRGB. */
  images: Texture<Uint8Array>[];
  /** The rest pose, and then the file's clips. One that isn't played has 0 frames. */
  clips: { name: string; duration: number; frames: number }[];
  /** The vertex animation texture. */
  poses: Texture<Float32Array>;
  /** The low and the high corner of the box around all baked frames. */
  bounds: Float32Array;
}

/** Something that happened to a boid in a step. */
export interface BoidEvent {
  /** The world's steps and time after that step. */
  step: number;
  time: number;
  kind: "born" | "removed" | "caught" | "state" | "landed" | "took_off" | "arrived" | "hit";
  id: number;
  /** The prey that it has caught. */
  other: number | null;
  species: number;
  position: Vector;
  /** The new state, or the emitter, sink, perch, goal or obstacle. */
  name: string;
}

export type Targets = "all" | "boids" | "solids";

/** A boid by its id, or an obstacle by its path. */
export interface Hit {
  boid: number | null;
  obstacle: string | null;
  /** From the start to the ball's center as it touches. */
  distance: number;
  /** On the surface that it touches. */
  point: Vector;
  normal: Vector;
}

export interface Placement {
  position: Vector;
  rotation: [x: number, y: number, z: number, w: number];
}

export interface Neighbor {
  id: number;
  distance: number;
}

/** A measure that is not defined for the flock is `null`. */
export interface Measures {
  count: number;
  /** 1 when all head the same way, near 0 in disorder. */
  polarization: number | null;
  /** 1 when all circle their center the same way. */
  milling: number | null;
  /** The mean distance to the nearest other boid. */
  nearest: number | null;
  /** The mean speed. */
  speed: number | null;
  /** Boids closer than the link are in one group. */
  groups: number | null;
}

/** Why one boid turns, as the next step will compute it. */
export interface Explanation {
  /** The seen boids that it flocks with. */
  flockmates: number[];
  /** The other seen boids. */
  strangers: number[];
  /** From the boid to where each ray of its vision ends. */
  rays: Vector[];
  /** The acceleration by each rule or urge, such as `cohesion` or `flees.hawk`. */
  shares: Record<string, Vector>;
  /** The sum of the shares, before any limit. */
  acceleration: Vector;
}

export interface BuiltInScene {
  name: string;
  description: string;
}

/** All that an editor needs to offer one key. */
export interface KeyInfo {
  /** Such as `species.*.speed.max`. Each star is a name. */
  path: string;
  /** Such as `number` or `word`. */
  type: string;
  meaning: string;
  unit: string;
  /** When the key has an effect. Empty means always. */
  needs: string;
  choices: string[];
  /** The range of each number, with both ends. */
  low: number;
  high: number;
  allowsInf: boolean;
  /** A slider's ends. They are equal if it has none. */
  usualLow: number;
  usualHigh: number;
  /** One of the few to show first. */
  main: boolean;
  /** `null` if the default is derived from other keys. */
  defaultValue: Value | null;
  /** The default as TOML, or else in words. */
  defaultText: string;
}

/** Tracked animals at one moment, with `dimensions` numbers each per array. NaN means unknown. */
export interface Frame {
  dimensions: 2 | 3;
  positions: ArrayLike<number>;
  /** Without them, they are the moves since `previous`. */
  velocities?: ArrayLike<number>;
  previous?: ArrayLike<number>;
  /** The time since `previous`. */
  interval?: number;
  /** The size of each axis that wraps, and 0 for the others. */
  wrap?: Point;
  /** Animals closer than this are in one group. */
  link?: number;
}

export interface Correlation {
  /** The nearest first. Those without a pair are left out. */
  bins: { distance: number; correlation: number; pairs: number }[];
  /** The distance at which the correlation first falls to 0. */
  length: number | null;
}

/** The neighbor graph. A row is a boid's place in id order, and `rows` ascend. */
export interface Pairs {
  rows: Uint32Array;
  others: Uint32Array;
  /** The short way to each other, in as many numbers as the world has axes. */
  offsets: Float32Array;
}
