import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(js.configs.recommended, {
  files: ["**/*.ts"],
  extends: [typescript.configs.strictTypeChecked, typescript.configs.stylisticTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    "@typescript-eslint/no-unused-private-class-members": "error",
    // As in the C++, `return act()` ends a function that gives nothing.
    "@typescript-eslint/no-confusing-void-expression": [
      "error",
      { ignoreVoidReturningFunctions: true },
    ],
  },
});
