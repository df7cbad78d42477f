import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, firefox } from "playwright-core";

/** The program that the variable names, or else the first of those on the PATH. */
function find(variable: string, names: string[]): string {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? candidates.find((each) => existsSync(each));
  if (path === undefined)
    throw new Error(`Install ${names[0] ?? ""}, or set ${variable} to its path.`);
  return path;
}

export function launchChromium(): Promise<Browser> {
  const executablePath = find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Mozilla's own build. Playwright 1.66 sends commands that Firefox ESR 153 lacks. */
export function launchFirefox(downloadsPath: string): Promise<Browser> {
  return firefox.launch({
    channel: "moz-firefox",
    downloadsPath,
    executablePath: find("FIREFOX", ["firefox", "firefox-esr"]),
  });
}
