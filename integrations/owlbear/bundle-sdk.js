// Writes the parts of Owlbear's SDK that the extension uses to the given file, as one module that a browser can load.
// src/sdk.js is in git, so that installing Rollbook needs no Node.

import { readdirSync, readFileSync } from "node:fs";
import { buildSync } from "esbuild";

const contents = 'export { default, buildShape, buildText, isImage, Math2 } from "@owlbear-rodeo/sdk";';
const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const bundled = Object.entries(packages).filter(([folder, { dev }]) => folder && !dev);
const notices = ["Made by `npm run bundle-sdk`, from these packages.", ...bundled.map(licenceOf)];

buildSync({
  stdin: { contents, resolveDir: "." },
  bundle: true,
  minify: true,
  format: "esm",
  banner: { js: `/*\n${notices.join("\n\n").replaceAll("\r", "")}\n*/` },
  outfile: process.argv[2],
});

function licenceOf([folder, { version }]) {
  const file = readdirSync(folder).find((name) => name.startsWith("LICENSE"));
  return `${folder.replace("node_modules/", "")} ${version}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
}
