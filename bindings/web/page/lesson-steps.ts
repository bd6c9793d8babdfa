// What the lesson shows and says. Each step starts from a scene of its own, so none depends on the
// one before.
import type { Change, Prelude } from "./protocol.js";

export interface Step {
  chapter: string;
  title: string;
  text: string;
  toml: string;
  /** The area of the world, which gets the picture's shape so that all of it is in view. */
  area: number;
  /** The keys that follow from the world's width and height. */
  changes(width: number, height: number): Change[];
  prelude?: Prelude;
  /** The keys whose controls are in view. */
  keys: string[];
  selects?: boolean;
  /** The indexes to time. */
  timed?: string[];
}

const [COUNT, SEPARATION, ALIGNMENT, COHESION, RADIUS, ANGLE] = [
  "count",
  "separation.weight",
  "alignment.weight",
  "cohesion.weight",
  "vision.radius",
  "vision.angle",
].map((within) => `species.boid.${within}`);
const RULES = [SEPARATION, ALIGNMENT, COHESION];
const INDEXES = ["brute", "grid", "tree"];

/** The area of the world for each boid. */
const ROOM = 18;

const BOIDS = `
[world]
edges = "wrap"
look.guides = false

[species.boid]
count = 220
vision.radius = 8
separation.weight = 22
alignment.weight = 2.5
cohesion.weight = 2
speed = { min = 4, max = 7 }
look = { color_by = "heading", size = 1.5, trail = 0.5 }
`;

const HUNT = `${BOIDS}flees.hawk = { weight = 40, radius = 10 }

[species.hawk]
count = 1
speed = { min = 6, max = 9 }
limits.turn = 90
chases.boid.radius = 60
look = { shape = "bird", size = 4.5, color = "#ff6b5c" }
`;

const PANIC = `
[world]
edges = "wrap"
look.guides = false

[species.boid]
count = 480
start = "calm"
vision.radius = 6
alignment.weight = 0
cohesion.weight = 0
separation = { weight = 6, radius = 3 }
look = { shape = "bird", size = 1.8 }
states.calm = { speed.max = 0.5, look.color = "#6f86b8" }
states.alarmed = { speed = { min = 3, max = 4 }, look.color = "#ffb23f" }
triggers.scare = { from = "calm", to = "alarmed", after = 4, near = "hawk", radius = 4 }
triggers.panic = { from = "calm", to = "alarmed", after = 4, follows = 0.15, delay = 0.2 }
triggers.settle = { from = "alarmed", to = "calm", after = 1 }

[species.hawk]
count = 1
speed = { min = 3, max = 3 }
look = { shape = "bird", size = 4.5, color = "#ff6b5c" }
`;

const LANDING = `
[world]
edges = "steer"
look.sky = ["#f2b98a", "#7f8fc0", "#26345f"]

[species.boid]
count = 90
start = "fly"
vision.radius = 6
speed = { min = 5, max = 9 }
look = { shape = "bird", size = 1.7, color = "#161a2b" }
states = { fly = {}, rest.gait = "perch" }
triggers.tire = { from = "fly", to = "rest", after = [4, 9] }
triggers.wake = { from = "rest", to = "fly", after = [13, 15] }

[perches.wire]
`;

function withRules(rules: number): Change[] {
  return RULES.slice(rules).map((path) => [path, 0]);
}

/** A step of the first chapter, with so many of the rules. */
function flocking(
  rules: number,
  more: Change[] = [],
): Pick<Step, "chapter" | "toml" | "area" | "changes"> {
  return {
    chapter: "Three rules",
    toml: BOIDS,
    area: 220 * ROOM,
    changes: () => [...withRules(rules), ...more],
  };
}

/** A large flock is as dense as a small one, and has enough boids for the search to show. */
function searching(index: string): Omit<Step, "title" | "text"> {
  const changes: Change[] = [
    [COUNT, 3000],
    [ANGLE, 270],
    ["species.boid.look.size", 2.2],
    ["species.boid.look.trail", 0],
    ["world.index", index],
  ];
  const timed = INDEXES.slice(0, INDEXES.indexOf(index) + 1);
  return { ...flocking(3, changes), area: 3000 * ROOM, keys: [COUNT], timed };
}

const FAUNA = { chapter: "Fear and rest", area: 220 * ROOM, changes: () => [] };

export const STEPS: Step[] = [
  {
    ...flocking(0),
    title: "No rules",
    text:
      "Each boid flies straight on and takes no notice of the others. There is no leader and no " +
      "plan, and there won't be. Three small rules are enough to make a flock.",
    keys: [COUNT],
  },
  {
    ...flocking(1),
    title: "Separation",
    text:
      "Steer away from anyone too close. The boids now swerve around each other, like people " +
      "crossing a square. Drag the slider to 0, and they fly through each other again.",
    keys: RULES.slice(0, 1),
  },
  {
    ...flocking(2),
    title: "Alignment",
    text:
      "Fly the way your neighbors fly. Color shows heading, so watch patches of one color grow. " +
      "The order, at the top of the picture, climbs from near 0 toward 1.",
    keys: RULES.slice(0, 2),
  },
  {
    ...flocking(3),
    title: "Cohesion",
    text:
      "Steer toward the middle of your neighbors. The even stream gathers into a flock. That is " +
      "all three rules. Try much cohesion with no alignment, and you get a swarm of midges.",
    prelude: { seconds: 20, changes: withRules(2) },
    keys: RULES,
  },
  {
    ...flocking(3, [[ANGLE, 270]]),
    title: "Vision",
    text:
      "A boid knows only those that it sees: the ringed ones, inside its cone. The arrows show " +
      "what each rule asks of it. Shorten its view, and the flock falls apart.",
    prelude: { seconds: 15, changes: [] },
    keys: [RADIUS, ANGLE],
    selects: true,
  },
  {
    ...searching("brute"),
    title: "Asking everyone",
    text:
      "How does a boid find its neighbors? By brute force, it measures the distance to every " +
      "other boid. Twice the boids take four times as long.",
  },
  {
    ...searching("grid"),
    title: "A grid",
    text:
      "Sort the boids into cells, and each need look only in the cells around it. It finds the " +
      "very same neighbors, in a small part of the time.",
  },
  {
    ...searching("tree"),
    title: "A tree",
    text:
      "A tree splits space only where there are boids. On an even crowd the grid is usually " +
      "quicker, but the tree copes with tight flocks in a vast, empty world.",
  },
  {
    ...FAUNA,
    title: "A predator",
    text:
      "The hawk heads for the nearest boid, and each boid flees when it comes close. That one " +
      "more rule opens a hole in the flock, and the other three close it. Set fleeing to 0, and " +
      "the hawk flies right in.",
    toml: HUNT,
    prelude: { seconds: 10, changes: [] },
    keys: ["species.boid.flees.hawk.weight", "species.boid.flees.hawk.radius"],
  },
  {
    ...FAUNA,
    title: "A wave of panic",
    text:
      "Only the birds beside the hawk can see it. The others take fright, in orange, when enough " +
      "of their neighbors do, and the news outruns the hawk. Follows is the share that it takes. " +
      "Raise it, and the wave dies out.",
    toml: PANIC,
    prelude: { seconds: 4.3, changes: [] },
    keys: ["species.boid.triggers.panic.follows", "species.boid.triggers.panic.delay"],
  },
  {
    ...FAUNA,
    title: "Landing",
    text:
      "A bird that is tired picks the nearest free spot on the wire, brakes and sits. A spot " +
      "holds one bird. Widen the spacing, and those that find no room fly on until another leaves.",
    toml: LANDING,
    changes: (width, height) => [
      ["perches.wire.at", [2, Math.round(0.3 * height)]],
      ["perches.wire.to", [width - 2, Math.round(0.3 * height)]],
      ["perches.wire.spacing", 1],
      [COUNT, width - 4],
    ],
    prelude: { seconds: 3, changes: [] },
    keys: ["perches.wire.spacing"],
  },
];
