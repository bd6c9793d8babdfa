// What esbuild's loaders make of these files.
declare module "*.glb" {
  const bytes: Uint8Array;
  export default bytes;
}

declare module "*.toml" {
  const text: string;
  export default text;
}
