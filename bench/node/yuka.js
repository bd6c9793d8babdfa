// Times Yuka's flocking behaviors, and prints a line of JSON.
//
//   node yuka.js DIMENSIONS BOIDS SIDE STEPS
import { createRequire } from "node:module";
import * as yuka from "yuka";

const DT = 1 / 60;

/**
 * A query tests every cell, and then every boid of the cells that it touches, so the best number
 * of cells is a balance. These formulas fit the quickest found from 10,000 to 100,000 boids.
 * @param {number} dimensions
 * @param {number} boids
 */
function cellsAcross(dimensions, boids) {
  return Math.round(dimensions === 2 ? boids ** 0.3 : 1.15 * boids ** 0.21);
}

/**
 * Yuka's plane is x and z, and its box is centered on the origin.
 * @param {number} dimensions
 * @param {number} length
 */
function randomVector(dimensions, length) {
  const draw = () => (Math.random() - 0.5) * length;
  return new yuka.Vector3(draw(), dimensions === 3 ? draw() : 0, draw());
}

/**
 * @param {number} dimensions
 * @param {number} boids
 * @param {number} side
 */
function makeFlock(dimensions, boids, side) {
  const flock = new yuka.EntityManager();
  const across = cellsAcross(dimensions, boids);
  const layers = dimensions === 3 ? across : 1;
  flock.spatialIndex = new yuka.CellSpacePartitioning(side, side, side, across, layers, across);

  const rules = [
    new yuka.AlignmentBehavior(),
    new yuka.CohesionBehavior(),
    new yuka.SeparationBehavior(),
  ];
  for (let i = 0; i < boids; i++) {
    const boid = new yuka.Vehicle();
    boid.position.copy(randomVector(dimensions, side));
    boid.velocity.copy(randomVector(dimensions, 1).normalize().multiplyScalar(2));
    boid.maxSpeed = 3;
    boid.neighborhoodRadius = 1;
    for (const rule of rules) boid.steering.add(rule);
    flock.add(boid);
  }
  flock.update(DT); // fills the cells
  for (const boid of flock.entities) boid.updateNeighborhood = true;
  return flock;
}

/**
 * @param {yuka.EntityManager} flock
 * @param {number} side
 */
function step(flock, side) {
  flock.update(DT);
  const wrap = (/** @type {number} */ x) => x - side * Math.round(x / side);
  for (const { position } of flock.entities) {
    position.set(wrap(position.x), wrap(position.y), wrap(position.z));
  }
}

/** @param {number[]} numbers */
function measure([dimensions, boids, side, steps]) {
  const flock = makeFlock(dimensions, boids, side);
  if (steps > 1) step(flock, side); // a large flock's one step warms itself up
  const start = performance.now();
  for (let i = 0; i < steps; i++) step(flock, side);
  const ns = (1e6 * (performance.now() - start)) / (steps * boids);
  const found = flock.entities.reduce((sum, boid) => sum + boid.neighbors.length, 0);
  return { ns, neighbors: found / boids };
}

if (process.argv[2] === "--version") {
  console.log(createRequire(import.meta.url)("yuka/package.json").version);
} else {
  console.log(JSON.stringify(measure(process.argv.slice(2).map(Number))));
}
