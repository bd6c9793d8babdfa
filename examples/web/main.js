// Draws a flock that steps 10 times a second, and is interpolated in the vertex shader.
// Run `make js` in the repository, then here:
//
//   npm install && npm start
import * as THREE from "three";
import { World } from "volery";

const world = new World({
  world: { origin: [-50, -25, -40], size: [100, 50, 80], edges: "steer", dt: 0.1 },
  species: {
    bird: {
      count: 3000,
      vision: { radius: 4, angle: 270 },
      speed: { min: 8, max: 14 },
      turbulence: { weight: 8 },
    },
  },
});

// Volery turns a model that faces +Z, with +Y up.
const dart = new THREE.ConeGeometry(0.45, 1.4, 4).rotateX(Math.PI / 2).scale(1, 0.35, 1);
const paint = new THREE.MeshLambertMaterial({ color: "#ffe3c2", flatShading: true });
const birds = new THREE.InstancedMesh(dart, paint, world.count());
birds.frustumCulled = false; // three.js would keep the bounds of the first frame
const matrices = /** @type {Float32Array} */ (birds.instanceMatrix.array);

// Each boid's way back to the start of the last step.
const motion = new Float32Array(8 * world.count());
const motionBuffer = new THREE.InstancedInterleavedBuffer(motion, 8);
dart.setAttribute("travel", new THREE.InterleavedBufferAttribute(motionBuffer, 3, 0));
dart.setAttribute("turn", new THREE.InterleavedBufferAttribute(motionBuffer, 3, 4));

const back = { value: 0 };
paint.onBeforeCompile = (/** @type {THREE.WebGLProgramParametersWithUniforms} */ shader) => {
  shader.uniforms.back = back;
  shader.vertexShader = `
    uniform float back;
    attribute vec3 travel, turn;
    vec3 turnedBack(vec3 v) {
      vec4 q = vec4(turn, sqrt(max(1.0 - dot(turn, turn), 0.0)));
      q = normalize(mix(vec4(0.0, 0.0, 0.0, 1.0), q, back));
      return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
    }
    ${shader.vertexShader}`
    .replace("#include <beginnormal_vertex>", "$&\n objectNormal = turnedBack(objectNormal);")
    .replace(
      "#include <begin_vertex>",
      "$&\n transformed = turnedBack(transformed) - inverse(mat3(instanceMatrix)) * travel * back;",
    );
};

function upload() {
  world.read({ matrices, motion, anyOrder: true });
  birds.instanceMatrix.needsUpdate = motionBuffer.needsUpdate = true;
}
upload();

const scene = new THREE.Scene().add(birds, new THREE.HemisphereLight("#ffffff", "#d2603a", 3));
scene.background = new THREE.Color("#16203c");
scene.fog = new THREE.Fog(scene.background, 50, 170);

const camera = new THREE.PerspectiveCamera(45);
camera.position.set(0, 20, 100);
camera.lookAt(0, 0, 0);

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setPixelRatio(devicePixelRatio);
document.body.append(renderer.domElement);

function fit() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", fit);
fit();

let last = 0;
renderer.setAnimationLoop((now) => {
  if (world.advance((now - last) / 1000, 4) > 0) upload();
  back.value = 1 - world.interpolation;
  last = now;
  renderer.render(scene, camera);
});
