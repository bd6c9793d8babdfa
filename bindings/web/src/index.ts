import { engine } from "./keyed.js";

export { Scene, scenes } from "./scene.js";
export type * from "./types.js";
export { World } from "./world.js";

export const version: string = engine.version;
