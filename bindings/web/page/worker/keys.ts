import type { NativeScene, NativeSceneClass } from "../../src/native.js";
import type { Key } from "../protocol.js";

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
