// Times Volery's JavaScript module, and prints a line of JSON.
//
//   node volery.js SCENE STEPS
import { readFileSync } from "node:fs";
import { Scene, World, version } from "volery";

/**
 * @param {string} file
 * @param {number} steps
 */
function measure(file, steps) {
  const scene = Scene.fromText(readFileSync(file, "utf8"));
  // Node swaps in optimized WebAssembly only between calls.
  const warmUp = new World(scene);
  for (let i = 0; i < 100; i++) warmUp.step();
  const world = new World(scene);
  const start = performance.now();
  for (let i = 0; i < steps; i++) world.step();
  const ns = (1e6 * (performance.now() - start)) / (steps * world.count());

  const flat = world.positions();
  const stride = flat.length / world.count();
  const positions = Array.from({ length: world.count() }, (_, i) => [
    ...flat.subarray(i * stride, i * stride + world.dimensions),
  ]);
  return { ns, positions };
}

const [first, steps] = process.argv.slice(2);
console.log(first === "--version" ? version : JSON.stringify(measure(first, Number(steps))));
