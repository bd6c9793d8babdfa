// node read_glb.js FILE SECONDS...: prints what Khronos's validator and three.js make of a file.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { AnimationMixer, Box3, LoopOnce, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const bytes = new Uint8Array(readFileSync(process.argv[2]));
const report = await validator.validateBytes(bytes);
const gltf = await new GLTFLoader().parseAsync(bytes.buffer, "");
const boids = gltf.scene.getObjectByName("flock").children;

const lengthOf = (boid) =>
  new Box3().setFromBufferAttribute(boid.geometry.attributes.position).getSize(new Vector3()).z;
const mixer = new AnimationMixer(gltf.scene);
for (const clip of gltf.animations) {
  mixer.clipAction(clip).setLoop(LoopOnce).play().clampWhenFinished = true;
}
const moments = process.argv.slice(3).map((seconds) => {
  mixer.setTime(Number(seconds));
  return {
    positions: boids.map((boid) => boid.position.toArray()),
    rotations: boids.map((boid) => boid.quaternion.toArray()),
    scales: boids.map((boid) => boid.scale.x),
    weights: boids.map((boid) => boid.morphTargetInfluences?.slice()),
    shown: boids.map((boid) => boid.children.filter((look) => look.scale.x > 0).map(lengthOf)),
  };
});

const numbers = async (index) => [...(await gltf.parser.getDependency("accessor", index)).array];
const tracks = [];
for (const { userData } of boids) {
  const track = { id: userData.id };
  for (const key of ["times", "velocities", "states", "phases"]) {
    track[key] = await numbers(userData[key]);
  }
  tracks.push(track);
}
console.log(
  JSON.stringify({
    issues: report.issues.messages.filter((issue) => issue.severity <= 1),
    names: boids.map((boid) => boid.userData.name),
    lengths: boids.map((boid) => lengthOf(boid.children[0] ?? boid)),
    moments,
    tracks,
  }),
);
