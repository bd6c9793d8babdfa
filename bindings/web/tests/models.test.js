// The baked poses, against three.js's own skinning and morphing.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { Scene, World } from "../dist/volery.js";
import { PACKAGE } from "./support.js";

const HEN = path.join(PACKAGE, "../../examples/models/hen.glb");
const FOX = path.join(process.env.VOLERY_SHARED ?? "", "data/models/Fox.glb");

function sceneOf(bytes) {
  return Scene.fromText("species.a = { count = 2, look.model = 'a.glb' }", { "a.glb": bytes });
}

/** Node has no images, so the loader is told to leave them out. */
function loadInThree(bytes) {
  const loader = new GLTFLoader().register(() => ({ name: "none", loadTexture: async () => null }));
  return loader.parseAsync(new Uint8Array(bytes).buffer, "");
}

function verticesOf(root) {
  root.updateMatrixWorld(true);
  const points = [];
  root.traverse((mesh) => {
    for (let i = 0; mesh.isMesh && i < mesh.geometry.attributes.position.count; i++)
      points.push(mesh.getVertexPosition(i, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld));
  });
  return points;
}

async function checkEveryFrame(file) {
  const bytes = readFileSync(file);
  const { scene: root, animations } = await loadInThree(bytes);
  const box = new THREE.Box3().setFromPoints(verticesOf(root));
  const center = box.getCenter(new THREE.Vector3());
  const length = box.max.z - box.min.z;
  const scene = sceneOf(bytes);
  assert.ok(animations.length >= 3);
  for (const [index, clip] of animations.entries()) {
    scene.set("species.a.look.clip", clip.name);
    const poses = scene.model("a").poses.data;
    const [first, intervals, count] = poses.subarray(4 * (index + 1));
    assert.ok(intervals >= 24);
    const mixer = new THREE.AnimationMixer(root);
    mixer.clipAction(clip).play();
    let worst = 0;
    for (let frame = 0; frame <= intervals; frame++) {
      mixer.setTime(Math.min(frame / intervals, 1 - 1e-7) * clip.duration);
      const points = verticesOf(root);
      assert.equal(points.length, count);
      for (const [i, point] of points.entries()) {
        const baked = new THREE.Vector3().fromArray(poses, 4 * (first + frame * count + i));
        worst = Math.max(worst, baked.distanceTo(point.sub(center).divideScalar(length)));
      }
    }
    assert.ok(worst < 1e-5, `${clip.name} is off by ${worst} of the length`);
    mixer.stopAllAction();
  }
}

test("every baked frame of the hen is what three.js poses", () => checkEveryFrame(HEN));
test("so is every frame of the Fox", { skip: !existsSync(FOX) }, () => checkEveryFrame(FOX));

test("a model's parts and a boid's clips reach JavaScript", () => {
  const world = new World(sceneOf(readFileSync(HEN)));
  const { parts, images, clips, vertices } = world.scene().model("a");
  const { material, image, alphaMode, wrap } = parts[1];
  assert.deepEqual([material, image, alphaMode, wrap], ["feathers", 0, "mask", ["clamp", "clamp"]]);
  assert.deepEqual([...images[0].data.subarray(0, 4)], [226, 150, 72, 255]);
  assert.equal(vertices[8], Math.fround(0.42));
  const read = new Float32Array(16);
  world.read({ clips: read });
  assert.equal(clips[Math.floor(read[0])].name, "Fly");
  assert.equal(Scene.load("classic").model("boid"), null);
});
