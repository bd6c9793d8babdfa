// For all JavaScript and TypeScript in the repository. `make lint` runs it from the root.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/build*/", "**/dist/", "**/.venv/", "shared/"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 100],
      "no-restricted-properties": ["error", { property: "innerHTML", message: "Set text." }],
    },
  },
  {
    files: ["**/*.ts"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      // Overloads that are internal have to stand apart, to be left out of the published types.
      "@typescript-eslint/unified-signatures": "off",
    },
  },
];
