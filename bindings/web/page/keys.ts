import type { NativeScene, NativeSceneClass } from "../src/native.js";
import type { KeyInfo, Value } from "../src/types.js";

/** A key of one scene, with its entry in the schema. */
export interface Key extends KeyInfo {
  section: string;
  /** The name of the species, goal or obstacle. */
  item: string;
  /** The rest of the path, after any state, trigger or pair rule, such as `vision.radius`. */
  within: string;
  applies: boolean;
  given: boolean;
  value: Value;
}

export function keysOf(schema: NativeSceneClass, scene: NativeScene): Key[] {
  return scene.paths().map((path) => {
    const [section, ...rest] = path.split(".");
    const item = section === "world" ? "" : (rest.shift() ?? "");
    if (rest.length > 2 && ["states", "triggers"].includes(rest[0])) rest.splice(0, 2);
    if (rest[0] === "pairs") rest.splice(0, 2);
    const state = {
      applies: scene.applies(path),
      given: scene.isSet(path),
      value: scene.get(path),
    };
    return { ...schema.key(path), path, section, item, within: rest.join("."), ...state };
  });
}
