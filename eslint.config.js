import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "dist/", "output/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["templates/**", "tests/**"], languageOptions: { globals: globals.browser } },
];
