// Bundles public/vendor/NAME.js from the exports listed in NAME.d.ts, so that the page includes
// only the parts of each library that it uses. With --check, it fails if those files are out of
// date.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const LIBRARIES = {
  three: { npm: "three", licence: "MIT" },
  protobuf: { npm: "@bufbuild/protobuf", licence: "Apache-2.0 and BSD-3-Clause" },
};

for (const [name, { npm, licence }] of Object.entries(LIBRARIES)) {
  const { version } = JSON.parse(readFileSync(`node_modules/${npm}/package.json`, "utf8"));
  const { outputFiles } = await build({
    stdin: { contents: readFileSync(`public/vendor/${name}.d.ts`, "utf8"), resolveDir: "." },
    banner: {
      js: `// Parts of ${npm} ${version} (${licence}; see LICENSES.txt). Made by vendor.js.`,
    },
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    legalComments: "none",
    write: false,
  });
  const path = `public/vendor/${name}.js`;
  if (!process.argv.includes("--check")) {
    writeFileSync(path, outputFiles[0].text);
  } else if (readFileSync(path, "utf8") !== outputFiles[0].text) {
    console.error(`client/web/${path} is out of date; in client/web, run: npm run vendor`);
    process.exitCode = 1;
  }
}
