// Draws the manual's hens, with their clips and shadows. `npm start` serves it as hens.html.
import * as THREE from "three";
import { Scene, World } from "volery";

import hen from "../models/hen.glb";
import hens from "../models/hens.toml";
import { BakedFlock } from "./baked-flock.js";

const world = new World(Scene.fromText(hens, { "hen.glb": hen }));
const flock = new BakedFlock(world, "hen");

const grass = new THREE.MeshLambertMaterial({ color: "#8fa35c" });
const yard = new THREE.Mesh(new THREE.PlaneGeometry(80, 80).rotateX(-Math.PI / 2), grass);
yard.receiveShadow = true;

const sun = new THREE.DirectionalLight("#fff1dc", 2);
sun.position.set(9, 10, 8);
sun.target.position.set(4, 0, 3);
sun.shadow.mapSize.setScalar(2048);
sun.castShadow = true;

const sky = new THREE.HemisphereLight("#dcecff", "#8a7a50", 1.6);
const scene = new THREE.Scene().add(flock, yard, sun, sun.target, sky);
scene.background = new THREE.Color("#cfe0ee");
scene.fog = new THREE.Fog(scene.background, 7, 28);

const camera = new THREE.PerspectiveCamera(40);
camera.position.set(4, 1.8, 8.5);
camera.lookAt(4, 0.4, 3);

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setPixelRatio(devicePixelRatio);
renderer.shadowMap.enabled = true;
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
  flock.update(world.advance((now - last) / 1000, 4) > 0);
  last = now;
  renderer.render(scene, camera);
});
