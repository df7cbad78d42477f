// Makes one HTML file of an entry point and all that it imports.
import { build, type BuildOptions } from "esbuild";
import { readFileSync, readdirSync } from "node:fs";

export interface Bundle {
  script: string;
  style: string;
  /** The licences of the packages in it. */
  notices: string;
}

// No page may reach the network, whatever a scenario holds.
const policy = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval'",
  "style-src 'unsafe-inline'",
  "worker-src blob:",
  "img-src data:",
].join("; ");

function noticesOf(inputs: string[]): string {
  const folders = new Set(
    inputs.flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const licences = [...folders].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map(
        (file) =>
          `${folder.replace("node_modules/", "")}\n${readFileSync(`${folder}/${file}`, "utf8")}`,
      ),
  );
  return licences.join("\n").replaceAll("--", "- -");
}

export async function bundle(entry: string, options: BuildOptions = {}): Promise<Bundle> {
  const { outputFiles = [], metafile } = await build({
    entryPoints: [entry],
    outdir: "unwritten",
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    legalComments: "none",
    target: "es2022",
    ...options,
  });
  const output = (suffix: string): string =>
    outputFiles.find(({ path }) => path.endsWith(suffix))?.text ?? "";
  return {
    // In a script element, "<!--" can keep the element's end from being seen.
    script: output(".js").replaceAll("<!--", "\\x3c!--"),
    style: output(".css"),
    notices: noticesOf(Object.keys(metafile?.inputs ?? {})),
  };
}

/** `data` is JSON in which no "<" is left. */
export function page({ script, style, notices }: Bundle, data: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Highwater</title>
<style>${style}</style>
<script id="data" type="application/json">${data}</script>
<script type="module">${script}</script>
</head>
<body><noscript>This page needs JavaScript.</noscript></body>
<!-- This page includes these libraries.

${notices}-->
</html>
`;
}
