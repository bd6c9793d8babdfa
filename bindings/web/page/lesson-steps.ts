// What the lesson shows and says.
import type { Value } from "../src/types.js";

export const SCENE = `
[world]
edges = "wrap"
look.guides = false

[species.boid]
vision = { radius = 8, angle = 360 }
separation.weight = 0
alignment.weight = 0
cohesion.weight = 0
speed = { min = 4, max = 7 }
look.color_by = "heading"
`;

/** The area of the world for each boid. */
const ROOM = 18;

/**
 * The world gets the picture's shape, so that all of it is in view. A large flock is as dense as a
 * small one, and has enough boids for the search to show in the step time.
 */
export function keysFor(large: boolean, aspect: number): [string, Value][] {
  const count = large ? 3000 : 220;
  const height = Math.round(Math.sqrt((count * ROOM) / aspect));
  return [
    ["world.size", [Math.round(height * aspect), height]],
    ["species.boid.count", count],
    ["species.boid.look.size", large ? 2.2 : 1.5],
    ["species.boid.look.trail", large ? 0 : 0.5],
  ];
}

export const [COUNT, SEPARATION, ALIGNMENT, COHESION, RADIUS, ANGLE] = [
  "count",
  "separation.weight",
  "alignment.weight",
  "cohesion.weight",
  "vision.radius",
  "vision.angle",
].map((within) => `species.boid.${within}`);
export const RULES = [SEPARATION, ALIGNMENT, COHESION];
export const WEIGHTS = [22, 2.5, 2];
export const INDEXES = ["brute", "grid", "tree"] as const;

export interface Step {
  title: string;
  text: string;
  /** How many of the rules are on. */
  rules: number;
  /** The keys whose controls are in view. */
  keys: string[];
  vision?: boolean;
  index?: (typeof INDEXES)[number];
}

export const STEPS: Step[] = [
  {
    title: "No rules",
    text:
      "Each boid flies straight on and takes no notice of the others. There is no leader and no " +
      "plan, and there won't be. Three small rules are enough to make a flock.",
    rules: 0,
    keys: [COUNT],
  },
  {
    title: "Separation",
    text:
      "Steer away from anyone too close. The boids now swerve around each other, like people " +
      "crossing a square. Drag the slider to 0, and they fly through each other again.",
    rules: 1,
    keys: RULES.slice(0, 1),
  },
  {
    title: "Alignment",
    text:
      "Fly the way your neighbors fly. Color shows heading, so watch patches of one color grow. " +
      "The order, at the top of the picture, climbs from near 0 toward 1.",
    rules: 2,
    keys: RULES.slice(0, 2),
  },
  {
    title: "Cohesion",
    text:
      "Steer toward the middle of your neighbors. The even stream gathers into a flock. That is " +
      "all three rules. Try much cohesion with no alignment, and you get a swarm of midges.",
    rules: 3,
    keys: RULES,
  },
  {
    title: "Vision",
    text:
      "A boid knows only those that it sees: the ringed ones, inside its cone. The arrows show " +
      "what each rule asks of it. Shorten its view, and the flock falls apart.",
    rules: 3,
    keys: [RADIUS, ANGLE],
    vision: true,
  },
  {
    title: "Asking everyone",
    text:
      "How does a boid find its neighbors? By brute force, it measures the distance to every " +
      "other boid. Twice the boids take four times as long.",
    rules: 3,
    keys: [COUNT],
    index: "brute",
  },
  {
    title: "A grid",
    text:
      "Sort the boids into cells, and each need look only in the cells around it. It finds the " +
      "very same neighbors, in a small part of the time.",
    rules: 3,
    keys: [COUNT],
    index: "grid",
  },
  {
    title: "A tree",
    text:
      "A tree splits space only where there are boids. On an even crowd the grid is usually " +
      "quicker, but the tree copes with tight flocks in a vast, empty world.",
    rules: 3,
    keys: [COUNT],
    index: "tree",
  },
];
