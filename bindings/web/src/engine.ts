// Starts the WebAssembly code. bundle.js says which: the module's or the page's.
import packed from "wasm:code";
import link from "wasm:glue";

/** An object in WebAssembly's memory. */
export interface Native {
  delete(): void;
}

export interface Engine {
  version: string;
  [name: string]: unknown;
}

export async function startEngine(): Promise<Engine> {
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const code = await WebAssembly.compile(await new Response(unpacked).arrayBuffer());
  return new Promise((resolve, reject) => {
    link({
      instantiateWasm(imports, done) {
        WebAssembly.instantiate(code, imports).then(done).catch(reject);
        return {};
      },
    }).then(resolve, reject);
  });
}

/** Makes `owner`'s functions throw the errors that `kGuarded` in native/convert.hpp returns. */
function throwReturnedErrors(owner: object): void {
  for (const [name, member] of Object.entries(owner)) {
    if (typeof member !== "function") continue;
    Reflect.set(owner, name, function (this: unknown, ...parameters: unknown[]) {
      const result: unknown = Reflect.apply(member, this, parameters);
      if (result instanceof Error) throw result;
      return result;
    });
  }
}

/** One of the classes of native/. Call this once for each. */
export function nativeClass(engine: Engine, name: string): unknown {
  const found = engine[name] as { prototype: object };
  throwReturnedErrors(found);
  throwReturnedErrors(found.prototype);
  return found;
}
