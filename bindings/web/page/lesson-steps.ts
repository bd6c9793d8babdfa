// What the lesson shows and says.
import type { Value } from "../src/types.js";

export const SCENE = `
[world]
size = [72, 56]
edges = "wrap"
look.guides = false

[species.boid]
count = 220
vision = { radius = 6, angle = 360 }
separation = { weight = 0, radius = 2.5 }
alignment.weight = 0
cohesion.weight = 0
speed = { min = 5, max = 9 }
look = { size = 1.5, trail = 0.5, color_by = "heading" }
`;

/** As dense as the small flock, and large enough for the search to show in the step time. */
export const LARGE: [string, Value][] = [
  ["world.size", [288, 224]],
  ["species.boid.count", 3500],
  ["species.boid.look.size", 2.4],
  ["species.boid.look.trail", 0],
];

export const [COUNT, SEPARATION, ALIGNMENT, COHESION, RADIUS, ANGLE] = [
  "count",
  "separation.weight",
  "alignment.weight",
  "cohesion.weight",
  "vision.radius",
  "vision.angle",
].map((within) => `species.boid.${within}`);
export const RULES = [SEPARATION, ALIGNMENT, COHESION];
export const WEIGHTS = [12, 2, 1.2];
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
      "Steer away from anyone too close. The boids now swerve and spread out evenly, like people " +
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
      "Steer toward the middle of your neighbors. The even stream gathers into flocks. That is " +
      "all three rules. Try much cohesion with no alignment, and you get a swarm of midges.",
    rules: 3,
    keys: RULES,
  },
  {
    title: "Vision",
    text:
      "A boid knows only those that it sees: the ringed ones, inside its cone. The arrows show " +
      "what each rule asks of it. Shorten or narrow its view, and the flocks fall apart.",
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
