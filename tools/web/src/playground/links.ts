// A scenario as part of an address: "scenario=TEXT[.ORIGIN[.TYPED]]", each packed.
import { packed, unpacked } from "./bytes";
import type { Work } from "./drafts";

export async function linkTo({ text, origin, typed }: Work): Promise<string> {
  const parts =
    typed === undefined ? (origin === text ? [text] : [text, origin]) : [text, origin, typed];
  return `scenario=${(await Promise.all(parts.map(packed))).join(".")}`;
}

export async function workIn(parts: string): Promise<Work> {
  try {
    const texts = await Promise.all(parts.split(".").map(unpacked));
    const [text = "", origin = text, typed] = texts.map((bytes) => new TextDecoder().decode(bytes));
    return { text, origin, typed };
  } catch {
    throw new Error("This link is damaged. It may have been cut short.");
  }
}
