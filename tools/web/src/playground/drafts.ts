// The scenarios that have been changed, each kept under the address that opens it.
import type { Store } from "./storage";

/** All that a user can have made of one scenario. */
export interface Work {
  /** What was last simulated. */
  text: string;
  /** The text as it was first opened, which has a challenge's rules. */
  origin: string;
  /** What has been typed over `text` since, if anything. */
  typed?: string | undefined;
}

export function isSameWork(one: Work, other: Work): boolean {
  return one.text === other.text && one.typed === other.typed;
}

export interface Draft extends Work {
  address: string;
  name: string;
  savedAt: number;
}

const folder = "draft/";

export class Drafts {
  /** Each draft as this tab last read or wrote it. Anything else there is another tab's. */
  private readonly seen = new Map<string, string | null>();

  constructor(private readonly store: Store) {}

  /** The latest first. */
  list(): Draft[] {
    return this.store
      .keys(folder)
      .flatMap((address) => this.find(address) ?? [])
      .sort((one, other) => other.savedAt - one.savedAt);
  }

  find(address: string): Draft | undefined {
    const { text, origin, typed, name, savedAt } = this.store.fields(folder + address);
    if (typeof text !== "string" || typeof origin !== "string") return undefined;
    return {
      ...{ address, text, origin, name: String(name), savedAt: Number(savedAt) },
      typed: typeof typed === "string" ? typed : undefined,
    };
  }

  /** Reads a draft in order to go on with it. */
  resume(address: string): Draft | undefined {
    const draft = this.find(address);
    this.seen.set(address, draft ? this.store.read(folder + address) : null);
    return draft;
  }

  /** Without `work` it removes the draft. Says whether another tab's had to be set aside. */
  save(address: string, name: string, work: Work | undefined): boolean {
    const isForeign = this.store.read(folder + address) !== this.seen.get(address);
    const displaced = isForeign && this.setAside(address);
    const value = work ? JSON.stringify({ ...work, name, savedAt: Date.now() }) : null;
    this.store.write(folder + address, value);
    this.seen.set(address, value);
    return displaced;
  }

  /** Moves a draft to an address of its own. Says whether there was one. */
  setAside(address: string): boolean {
    const value = this.store.read(folder + address);
    if (value === null) return false;
    // The removal comes first, as it makes room for the copy.
    this.store.write(folder + address, null);
    this.store.write(`${folder}copy=${crypto.getRandomValues(new Uint32Array(1)).join("")}`, value);
    return true;
  }
}
