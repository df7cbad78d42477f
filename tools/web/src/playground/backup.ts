// All of a student's answers, progress and drafts as one file, to move them to another browser.
import type { Drafts } from "./drafts";
import type { Store } from "./storage";

export function backupOf(store: Store): string {
  const keys = ["progress/", "draft/"].flatMap((folder) =>
    store.keys(folder).map((key) => folder + key),
  );
  const work = Object.fromEntries(keys.map((key) => [key, store.fields(key)]));
  return JSON.stringify({ highwaterWork: 1, work }, null, 2);
}

/** None if the text is something else. */
export function workInBackup(text: string): Record<string, object> | undefined {
  try {
    const { highwaterWork, work } = JSON.parse(text) as {
      highwaterWork?: number;
      work?: Record<string, object>;
    };
    return highwaterWork === 1 ? work : undefined;
  } catch {
    return undefined;
  }
}

/** Nothing that is here is lost: a tick stays, and a draft that differs is set aside. */
export function restore(work: Record<string, object>, store: Store, drafts: Drafts): void {
  for (const [key, fields] of Object.entries(work)) {
    const here = store.fields(key);
    if (key.startsWith("progress/")) {
      store.write(
        key,
        JSON.stringify({ ...here, ...fields, ...(here.solved === true && { solved: true }) }),
      );
    } else if (key.startsWith("draft/") && JSON.stringify(here) !== JSON.stringify(fields)) {
      drafts.setAside(key.slice("draft/".length));
      store.write(key, JSON.stringify(fields));
    }
  }
}
