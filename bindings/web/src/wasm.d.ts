declare module "wasm:code" {
  const gzipped: Uint8Array<ArrayBuffer>;
  export default gzipped;
}

declare module "wasm:glue" {
  export default function link(hooks: {
    instantiateWasm(
      imports: WebAssembly.Imports,
      done: (instance: WebAssembly.Instance) => void,
    ): object;
  }): Promise<import("./engine.js").Engine>;
}
