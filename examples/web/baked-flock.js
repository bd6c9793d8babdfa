// Draws a species that has a `look.model` in three.js. Its clips play in the vertex shader, which
// also interpolates between steps. Copy this file into your own project.
import * as THREE from "three";

const WRAPS = {
  repeat: THREE.RepeatWrapping,
  clamp: THREE.ClampToEdgeWrapping,
  mirror: THREE.MirroredRepeatWrapping,
};

const POSING = `
  uniform float back;
  uniform highp sampler2D poses;
  attribute vec3 travel, turn;
  attribute vec4 clips, clipChanges;

  vec4 poseTexel(int index) { return texelFetch(poses, ivec2(index & 4095, index >> 12), 0); }

  void addFrame(int first, float weight, inout vec3 point, inout vec3 outward) {
    vec4 baked = poseTexel(first + gl_VertexID);
    point += baked.xyz * weight;
    outward += (vec3(ivec3(baked.w) >> ivec3(16, 8, 0) & 255) - 127.0) * weight;
  }

  void addClip(float clip, float change, float weight, inout vec3 point, inout vec3 outward) {
    if (weight <= 0.0) return;
    ivec3 entry = ivec3(poseTexel(int(clip)).xyz);
    float along = fract(fract(clip) - change * back) * float(entry.y);
    addFrame(entry.x + int(along) * entry.z, weight * (1.0 - fract(along)), point, outward);
    int next = min(int(along) + 1, entry.y);
    addFrame(entry.x + next * entry.z, weight * fract(along), point, outward);
  }

  vec3 turnedBack(vec3 v) {
    vec4 q = vec4(turn, sqrt(max(1.0 - dot(turn, turn), 0.0)));
    q = normalize(mix(vec4(0.0, 0.0, 0.0, 1.0), q, back));
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
  }

  void pose(out vec3 point, out vec3 outward) {
    vec2 weightAndLift = clips.zw - clipChanges.zw * back;
    point = vec3(0.0, weightAndLift.y, 0.0);
    outward = vec3(0.0, 0.001, 0.0);
    addClip(clips.x, clipChanges.x, 1.0 - weightAndLift.x, point, outward);
    addClip(clips.y, clipChanges.y, weightAndLift.x, point, outward);
    point = turnedBack(point) - inverse(mat3(instanceMatrix)) * travel * back;
    outward = turnedBack(normalize(outward));
  }
`;

/**
 * @param {import("volery").BakedModel} model
 * @param {import("volery").ModelPart} part
 */
function materialOf(model, part) {
  const [red, green, blue, opacity] = part.color;
  const material = new THREE.MeshLambertMaterial({
    color: new THREE.Color(red, green, blue),
    vertexColors: true,
    opacity,
    transparent: part.alphaMode === "blend",
    alphaTest: part.alphaMode === "mask" ? part.alphaCutoff : 0,
    side: part.doubleSided ? THREE.DoubleSide : THREE.FrontSide,
  });
  if (part.image === null) return material;
  const { data, width, height } = model.images[part.image];
  material.map = Object.assign(new THREE.DataTexture(data, width, height), {
    colorSpace: THREE.SRGBColorSpace,
    wrapS: WRAPS[part.wrap[0]],
    wrapT: WRAPS[part.wrap[1]],
    magFilter: part.nearest ? THREE.NearestFilter : THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
  return material;
}

export class BakedFlock extends THREE.Group {
  #back = { value: 0 };
  #world;
  #request;
  #buffers;

  /**
   * @param {import("volery").World} world
   * @param {string} species
   * @param {{capacity?: number, far?: boolean}} options With `far`, it takes the simpler mesh.
   */
  constructor(world, species, { capacity = world.count(species), far = false } = {}) {
    super();
    const model = world.scene().model(species);
    if (!model) throw new Error(`${species} has no look.model`);
    const [matrices, motion, clips] = [16, 8, 8].map((width) => new Float32Array(width * capacity));
    const scale = Number(world.get(`species.${species}.look.size`));
    this.#world = world;
    this.#request = { onlySpecies: species, anyOrder: true, scale, matrices, motion, clips };

    const vertices = new THREE.InterleavedBuffer(model.vertices, 12);
    const matrixBuffer = new THREE.InstancedBufferAttribute(matrices, 16);
    const motionBuffer = new THREE.InstancedInterleavedBuffer(motion, 8);
    const clipBuffer = new THREE.InstancedInterleavedBuffer(clips, 8);
    this.#buffers = [matrixBuffer, motionBuffer, clipBuffer];
    const attributes = {
      position: new THREE.InterleavedBufferAttribute(vertices, 3, 0),
      normal: new THREE.InterleavedBufferAttribute(vertices, 3, 3),
      uv: new THREE.InterleavedBufferAttribute(vertices, 2, 6),
      color: new THREE.InterleavedBufferAttribute(vertices, 4, 8),
      travel: new THREE.InterleavedBufferAttribute(motionBuffer, 3, 0),
      turn: new THREE.InterleavedBufferAttribute(motionBuffer, 3, 4),
      clips: new THREE.InterleavedBufferAttribute(clipBuffer, 4, 0),
      clipChanges: new THREE.InterleavedBufferAttribute(clipBuffer, 4, 4),
    };
    const { data, width, height } = model.poses;
    const poses = new THREE.DataTexture(data, width, height, THREE.RGBAFormat, THREE.FloatType);
    poses.needsUpdate = true;

    /** @param {THREE.WebGLProgramParametersWithUniforms} shader */
    const addPosing = (shader) => {
      Object.assign(shader.uniforms, { back: this.#back, poses: { value: poses } });
      shader.vertexShader = (POSING + shader.vertexShader)
        .replace("void main() {", "$&\n vec3 posed, posedNormal; pose(posed, posedNormal);")
        .replace("#include <beginnormal_vertex>", "$&\n objectNormal = posedNormal;")
        .replace("#include <begin_vertex>", "$&\n transformed = posed;");
    };
    for (const part of model.parts) {
      const geometry = Object.assign(new THREE.BufferGeometry(), { attributes });
      geometry.setIndex(new THREE.BufferAttribute(far ? part.farIndices : part.indices, 1));
      const mesh = new THREE.InstancedMesh(geometry, materialOf(model, part), capacity);
      mesh.instanceMatrix = matrixBuffer;
      mesh.customDepthMaterial = new THREE.MeshDepthMaterial(); // This one casts the shadows.
      mesh.material.onBeforeCompile = mesh.customDepthMaterial.onBeforeCompile = addPosing;
      mesh.castShadow = true;
      mesh.frustumCulled = false; // three.js would keep the bounds of the first frame
      this.add(mesh);
    }
    this.update(true);
  }

  /**
   * Call it in each frame.
   * @param {boolean} hasChanged Whether the world has stepped or been edited.
   */
  update(hasChanged) {
    this.#back.value = 1 - this.#world.interpolation;
    if (!hasChanged) return;
    const count = this.#world.read(this.#request);
    for (const mesh of this.children) /** @type {THREE.InstancedMesh} */ (mesh).count = count;
    for (const buffer of this.#buffers) buffer.needsUpdate = true;
  }
}
