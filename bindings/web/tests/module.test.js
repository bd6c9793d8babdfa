import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  correlation,
  key,
  keys,
  measure,
  Scene,
  scenes,
  toHost,
  toScene,
  version,
  World,
} from "../dist/volery.js";

const IDLE = { separation: { weight: 0 }, alignment: { weight: 0 }, cohesion: { weight: 0 } };

/** Boids that fly straight on, half a second at a step. */
function coasting(boids, size = [100, 100]) {
  const species = { ...IDLE, speed: { min: 0, max: 50 } };
  return new World({ world: { size, dt: 0.5 }, species: { a: species, b: species } }, boids);
}

test("the package has the library's version", () => {
  const manifest = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  assert.equal(version, manifest.version);
});

test("every built-in scene loads and moves", () => {
  assert.ok(scenes().some(({ name }) => name === "classic"));
  for (const { name } of scenes()) {
    const scene = Scene.load(name);
    for (const species of scene.names("species")) scene.set(`species.${species}.count`, 20);
    const world = new World(scene);
    const before = world.positions();
    world.step();
    assert.notDeepEqual(world.positions(), before, name);
  }
});

test("an object of keys, dotted paths and TOML give the same scene", () => {
  const toml = Scene.fromText(`
    world = { size = [30, 20.5], seed = 9007199254740993 }
    [species.hawk]
    [species."möwe"]
    vision = { radius = inf, nearest = 3 }
    flees.hawk = {}`);
  const object = new Scene({
    world: { size: new Float32Array([30, 20.5]), seed: 9007199254740993n },
    species: { hawk: {}, möwe: { "vision.radius": Infinity, "vision.nearest": 3 } },
    "species.möwe.flees.hawk": {},
  });
  assert.equal(object.toToml(), toml.toToml());
  assert.deepEqual(object.names("species"), ["hawk", "möwe"]);
  assert.equal(object.get("world.seed"), 9007199254740993n);
  assert.equal(object.get("species.möwe.vision.radius"), Infinity);
  assert.deepEqual(object.get("world.size"), [30, 20.5]);
});

test("a step moves a boid by its velocity, and advance keeps the time left over", () => {
  const world = coasting([{ position: [10, 20], velocity: [2, -4] }]);
  world.step(2);
  assert.deepEqual([...world.positions()], [12, 16, 0]);
  assert.deepEqual([world.advance(0.75), world.advance(0.25)], [1, 1]);
  assert.deepEqual([world.steps, world.time, world.dimensions], [4, 2, 2]);
});

test("read fills the caller's arrays for one species, in the host's axes", () => {
  const boids = [
    { position: [1, 2, 3], velocity: [1, 0, 0] },
    { position: [4, 5, 6], velocity: [0, 0, 1], species: "b", id: 7 },
  ];
  const world = coasting(boids, [9, 9, 9]);
  const [ids, matrices] = [new Uint32Array(2), new Float32Array(16)];
  assert.equal(world.read({ ids, matrices, scale: 2, onlySpecies: "b" }), 1);
  assert.deepEqual([...ids], [7, 0]);
  const expected = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 4, 5, 6, 1];
  expected.forEach((number, i) => assert.ok(Math.abs(matrices[i] - number) < 1e-5, `entry ${i}`));

  const positions = new Float32Array(6);
  world.read({ positions, convention: { zUp: true } });
  assert.deepEqual([...positions], [1, -3, 2, 4, -6, 5]);
});

test("a frustum leaves boids out, and motion leads back to the start of the step", () => {
  const keys = { world: { size: [99, 99], dt: 1 }, species: { a: { steering: "none" } } };
  const world = new World(keys, [{ position: [10, 10] }, { position: [60, 10], velocity: [2, 3] }]);
  const [motion, bounds] = [new Float32Array(16).fill(7), new Float32Array(6)];
  const buffers = { motion, bounds, frustum: [1, 0, 0, -50] };
  world.read(buffers);
  world.advance(1.5);
  assert.deepEqual([world.read(buffers), world.interpolation], [1, 0.5]);
  assert.deepEqual([...motion.subarray(0, 3), motion[8]], [2, 3, 0, 7]);
  assert.deepEqual([...bounds], [60, 10, 0, 62, 13, 0]);
  assert.equal(world.read({ ...buffers, margin: 40 }), 2);
  assert.throws(() => world.read({ frustum: [1, 0, 0] }), /four numbers for each plane/);
});

test("boids are added, updated, pushed and removed by id", () => {
  const world = coasting([{ position: [10, 10] }]);
  assert.equal(world.add([{ position: [20, 10], species: 1 }, { position: [30, 10] }]), 1);
  world.remove([0]);
  world.update([{ id: 1, velocity: [2, 0] }]);
  world.setForces([2], [0, 8, 0]);
  world.step();
  assert.deepEqual([...world.ids()], [1, 2]);
  assert.deepEqual([...world.velocities()], [2, 0, 0, 0, 4, 0]);
  assert.deepEqual(world.boid(1).position, [21, 10, 0]);
  assert.deepEqual([world.count(), world.count("b")], [2, 1]);
});

test("queries, measures and explanations agree with arithmetic", () => {
  const world = coasting([
    { position: [1, 50], velocity: [3, 0] },
    { position: [98, 50], velocity: [-3, 0] },
  ]);
  assert.deepEqual(world.within([0, 50], 1.5), [{ id: 0, distance: 1 }]);
  assert.deepEqual(world.nearest([0, 50], 2)[1], { id: 1, distance: 2 });
  const { count, polarization, nearest, speed, groups } = world.measure({ link: 2 });
  assert.deepEqual([count, polarization, nearest, speed, groups], [2, 0, 3, 3, 2]);
  assert.equal(world.measure({ species: "b" }).speed, null);
  world.set("species.a.cohesion.weight", 0.25);
  assert.deepEqual(world.explain(0).flockmates, [1]);
  assert.deepEqual(world.explain(0).shares.cohesion, [-0.75, 0, 0]);
});

test("restoring a checkpoint replays the same bits", () => {
  const world = new World({ species: { bird: { count: 100 } } });
  const checkpoint = world.toBytes();
  world.step(10);
  const expected = world.positions();
  const checksum = world.checksum();
  world.restore(checkpoint);
  assert.equal(world.steps, 0);
  assert.notEqual(world.checksum(), checksum);
  world.step(10);
  assert.deepEqual(world.positions(), expected);
  assert.equal(world.checksum(), checksum);
});

test("a wall stops a boid, whether it comes as a file or as arrays", () => {
  const text = `world = { size = [20, 20, 20], dt = 0.5 }
    species.a = { speed.min = 0, avoid.weight = 0 }`;
  const obj = "v 10 -50 -50\nv 10 99 -50\nv 10 0 99\nf 1 2 3\n";
  const toml = `${text}\nobstacles.wall.file = "meshes/wall.obj"`;
  const fromFile = Scene.fromText(toml, { "meshes/wall.obj": obj });
  const fromArrays = Scene.fromText(text);
  fromArrays.setMesh("wall", [10, -50, -50, 10, 99, -50, 10, 0, 99], [0, 1, 2]);
  for (const scene of [fromFile, fromArrays]) {
    const world = new World(scene, [{ position: [7, 10, 10], velocity: [4, 0, 0] }]);
    world.step(3);
    assert.ok(world.boid(0).position[0] < 10);
  }
  assert.throws(() => Scene.fromText(toml), /wall\.obj/);
});

test("bad input is an error that names its cause, and changes nothing", () => {
  const world = coasting([{ position: [1, 1] }]);
  const before = world.toBytes();
  for (const [act, message] of [
    [() => world.set("species.a.cohesoin.weight", 1), /did you mean .*cohesion/],
    [() => world.set("world.dt", null), /world\.dt must be a number, .* not null/],
    [() => world.set("world.dt", NaN), /world\.dt/],
    [() => world.set("world.seed", 2n ** 64n), /64 bits/],
    [() => world.step(-1), /steps must be a whole number/],
    [() => world.step("3"), /steps must be a number/],
    [() => world.remove([0.5]), /each of ids/],
    [() => world.add([{ velocity: [1, 1] }]), /position must be/],
    [() => world.add([null]), /a boid must be an object/],
    [() => world.add({ position: [1, 1] }), /boids must be an array/],
    [() => world.count("c"), /no species "c"/],
    [() => world.read({ positions: new Float32Array(2) }), /room for 2 numbers, but needs 3/],
    [() => world.read({ positions: new Float64Array(3) }), /must be a Float32Array/],
    [() => world.read(new Float32Array(3)), /buffers must be an object/],
    [() => world.restore(before.slice(0, 40)), /checkpoint/],
    [() => Scene.load("clasic"), /did you mean classic/],
    [() => Scene.fromText("[world]\ndt = 'x'"), /:2: .*world\.dt/],
    [() => new World("classic"), /must be a Scene/],
  ]) {
    assert.throws(act, message);
  }
  assert.deepEqual(world.toBytes(), before);
});

test("a flock too large for memory is refused, and the module lives on", () => {
  assert.throws(() => new World({ species: { a: { count: 1e9 } } }), /memory/);
  assert.equal(new World({ species: { a: { count: 5 } } }).count(), 5);
});

test("a disposed world says so", () => {
  const world = coasting([]);
  world.dispose();
  world.dispose();
  assert.throws(() => world.step(), /disposed/);
});

test("handles last, and a boid changes its species", () => {
  const world = new World({ species: { bee: { count: 3 }, wasp: { count: 2 } }, "goals.hive": {} });
  const [wasp, hive] = [world.handle("species.wasp"), world.handle("goals.hive")];
  const scene = world.scene();
  scene.set("species.ant.count", 0);
  world.setScene(scene);
  const copy = world.copy();
  copy.update([{ id: 4, species: "ant" }]);
  copy.setItem(hive, "at", [1, 2]);
  assert.deepEqual([world.count(wasp), copy.count(wasp), copy.count("ant")], [2, 1, 1]);
  assert.deepEqual(copy.get("goals.hive.at"), [1, 2]);
  assert.throws(() => world.handle("goals.hvie"), /did you mean hive/);
});

test("the schema lists the keys, and a scene says which were set", () => {
  assert.deepEqual(key("world.index").choices, ["auto", "grid", "tree", "brute"]);
  assert.equal(keys().find(({ path }) => path === "goals.*.radius").defaultValue, Infinity);
  const scene = new Scene({ "species.bee.count": 3 });
  const given = scene.paths().filter((path) => scene.isSet(path) && scene.applies(path));
  assert.deepEqual(given, ["species.bee.count"]);
});

test("a frame is measured as its world is", () => {
  const world = new World({ world: { size: [9, 9, 9], edges: "open" }, "species.a.count": 40 });
  const frame = { dimensions: 3, positions: world.positions(), velocities: world.velocities() };
  assert.deepEqual(correlation(frame, 5), world.correlation({ bins: 5 }));
  const pairs = correlation(frame).bins.reduce((sum, bin) => sum + bin.pairs, 0);
  assert.equal(pairs, (40 * 39) / 2);
  assert.equal(measure({ dimensions: 2, positions: [0, 0, 3, 4] }).nearest, 5);
  assert.deepEqual(toHost({ zUp: true }, [1, 2, 3]), [1, -3, 2]);
  assert.deepEqual(toScene({ zUp: true }, [1, -3, 2]), [1, 2, 3]);
});

test("a level is shot at, moved and shifted", () => {
  const keys = { "world.size": [100, 40, 100], "world.edges": "bounce", "species.bird.count": 1 };
  const world = new World(keys, [{ position: [20, 30, 50], velocity: [0, 0, 3] }]);
  world.setHeights("ground", [0, 0, 1, 0, 0, 1], 3);
  assert.equal(world.cast([20, 40, 50], [20, -9, 50]).boid, 0);
  const hit = world.cast([75, 40, 10], [75, -9, 10], { targets: "solids" });
  assert.deepEqual([hit.obstacle, Math.round(hit.distance)], ["obstacles.ground", 35]);
  assert.equal(world.cast([20, 40, 50], [20, 35, 50], { radius: 1 }), null);

  world.teleport("obstacles.ground", [0, -2, 0]);
  assert.deepEqual(world.warnings(), []);
  world.shiftOrigin([-1e6, 0, 0]);
  assert.deepEqual(world.placement("obstacles.ground").position, [1e6, -2, 0]);
  assert.match(world.warnings()[0], /so far from 0/);
});

test("boids change state, are born, and tell of it", () => {
  const world = new World({
    world: { size: [40, 30], dt: 0.25 },
    "species.a": { count: 1, "triggers.go": { to: "wild", after: 0.5 } },
    "species.a.states": { calm: {}, wild: {} },
    "species.b.count": 0,
    "emitters.nest": { species: "b", at: [5, 6], radius: 0, rate: 1.5, limit: 1 },
  });
  assert.deepEqual(world.endings(0), ["go: to wild after 0.5 s"]);
  world.step(3);
  const [change, birth] = world.events();
  assert.deepEqual([change.step, change.kind, change.name], [2, "state", "wild"]);
  assert.deepEqual([birth.time, birth.id, birth.position, birth.other], [0.75, 1, [5, 6, 0], null]);

  world.setSpecies([1], "a");
  world.setState([1], "wild");
  world.setState([0], "calm");
  const buffers = { states: new Uint32Array(2), animation: new Float32Array(8) };
  world.read(buffers);
  assert.deepEqual([...buffers.states, buffers.animation[6], world.state(1)], [0, 1, 1, "wild"]);
});

test("a pair rule, a trait and the graph reach JavaScript", () => {
  const species = { a: { steering: "none", pairs: { p: { radius: 4, pull: [0, 8] } } } };
  const world = new World({ species }, [{ position: [1, 1] }, { position: [2, 1] }]);
  assert.deepEqual(world.explain(0).shares, { "pairs.p": [2, 0, 0] });
  assert.deepEqual([...world.pairs().offsets], [1, 0, -1, 0]);
  assert.equal(world.pairs(0.5).rows.length, 0);
  world.setTrait("speed.max", [1], [3]);
  assert.deepEqual([...world.trait("speed.max")], [Infinity, 3]);
});

test("a batch is applied whole or not at all, and its error says why", () => {
  const world = new World({ "species.bee": { count: 50, speed: { min: 1, max: 4 } } });
  const before = world.toBytes();
  assert.throws(() => world.apply({ "species.bee": { count: 3, "speed.min": 8 } }), {
    code: "conflict",
    path: "species.bee.speed.min",
  });
  assert.deepEqual(world.toBytes(), before);
  world.apply({ species: { ant: { count: 3 }, bee: { speed: { min: 8, max: 9 } } } });
  assert.equal(world.count(), 53);
  world.apply({ "species.bee": null });
  assert.equal(world.count(), 3);
  assert.throws(() => Scene.fromText("\nworld.dt = -1"), { code: "bad_value", line: 2 });
});

test("the profile covers the steps since its last call", () => {
  const world = new World({ "species.bee.count": 2000 });
  assert.equal(world.profile().steer_and_move, 0);
  world.step(20);
  assert.ok(world.profile().steer_and_move > 0);
});
