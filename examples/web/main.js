// Fills an InstancedMesh from a flock. Run `make js` in the repository, then here:
//
//   npm install && npm start
import * as THREE from "three";
import { World } from "volery";

const world = new World({
  world: { origin: [-50, -25, -40], size: [100, 50, 80], edges: "steer" },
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
birds.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
birds.frustumCulled = false;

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
  world.advance((now - last) / 1000, 4);
  last = now;
  world.read({ matrices: /** @type {Float32Array} */ (birds.instanceMatrix.array) });
  birds.instanceMatrix.needsUpdate = true;
  renderer.render(scene, camera);
});
