// The browser's storage, with memory standing in for whatever it refuses.

const family = "highwater/";
/** A new format gets a new number, so that no release misreads or overwrites another's. */
const prefix = `${family}1/`;

function storedKeys(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/** Nothing is cached, so what another tab has written is seen at once. */
export class Store {
  /** What the browser has not taken. Null is a removal. */
  private readonly unsaved = new Map<string, string | null>();

  /** Some work will not outlast the page. */
  get isFailing(): boolean {
    return this.unsaved.size > 0;
  }

  read(key: string): string | null {
    if (this.unsaved.has(prefix + key)) return this.unsaved.get(prefix + key) ?? null;
    try {
      return localStorage.getItem(prefix + key);
    } catch {
      return null;
    }
  }

  /** Empty if what is there is no JSON object. */
  fields(key: string): Record<string, unknown> {
    try {
      return { ...(JSON.parse(this.read(key) ?? "{}") as object) };
    } catch {
      return {};
    }
  }

  keys(folder: string): string[] {
    return [...new Set([...storedKeys(), ...this.unsaved.keys()])]
      .filter((key) => key.startsWith(prefix + folder))
      .map((key) => key.slice((prefix + folder).length));
  }

  write(key: string, value: string | null): void {
    this.unsaved.set(prefix + key, value);
    this.flush();
  }

  /** Other pages of the same site keep what is theirs. */
  erase(): void {
    this.unsaved.clear();
    for (const key of storedKeys()) if (key.startsWith(family)) localStorage.removeItem(key);
  }

  private flush(): void {
    for (const [key, value] of this.unsaved) {
      try {
        if (value === null) localStorage.removeItem(key);
        else localStorage.setItem(key, value);
        this.unsaved.delete(key);
      } catch {
        // It is tried again with the next write, when there may be room.
      }
    }
  }
}
