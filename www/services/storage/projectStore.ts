/**
 * Autosaved projects in IndexedDB. The object store holds five kinds of record:
 *
 * | Key                                 | Value                                                    |
 * |-------------------------------------|----------------------------------------------------------|
 * | a `WorkKey`                         | a project record without frames, plus `savedAt`          |
 * | `[...workKey, targetId, pageIndex]` | one result page, so that a save writes only changed pages |
 * | the picked files' fingerprint       | a `StoredSelection`                                      |
 * | `["checkpoints", ...workKey]`       | a `Checkpoint[]`: a cache, which any release may discard |
 * | `"mode"`                            | the `Mode` that was last chosen                          |
 */
import { clear, createStore, del, get, promisifyRequest, set, type UseStore, update } from "idb-keyval";
import type { Mode, ReadOptions } from "vlhtrack";
import type { Checkpoint } from "../../model/checkpoint.ts";
import {
  appendChunk,
  type ChunkRecord,
  formatShape,
  getBaseName,
  PROJECT_VERSION,
  type Project,
  type ProjectRecord,
  type SequenceRecord,
  toChunkRecord,
  toProjectRecord,
} from "../../model/project.ts";
import { listPageEntries, type ResultPage } from "../../model/results.ts";

/** No `nameAndShape` equals this, so checkpoints are outside the key range of every project. */
const CHECKPOINTS_PREFIX = "checkpoints";
const MODE_KEY = "mode";

/** Similar sequences share `nameAndShape`; `identity` tells them apart. */
export type WorkKey = [nameAndShape: string, identity: string];

/** The index of the sequence that was last edited among a set of files, and its read options. */
export interface SequenceSelection {
  index: number;
  options: ReadOptions;
}

export interface StoredSelection extends SequenceSelection {
  /** The read options of the sequences that were edited earlier, by index. */
  earlierOptions?: Record<number, ReadOptions>;
}

export interface ProjectStore {
  loadSelection(filesFingerprint: string): Promise<StoredSelection | undefined>;
  saveSelection(filesFingerprint: string, selection: SequenceSelection): Promise<void>;
  /** Resolves to an unvalidated project record, or to undefined if there is none. */
  load(key: WorkKey): Promise<unknown>;
  /** Finds the most recently saved project whose sequence has the same name and shape. */
  findSimilar(key: WorkKey): Promise<{ key: WorkKey; savedAt: number } | undefined>;
  /** Each save also stores `selection`, if there is one, under `filesFingerprint`. */
  createWriter(
    key: WorkKey,
    filesFingerprint: string,
    selection: SequenceSelection | undefined,
  ): ProjectWriter;
  /** Resolves to the stored checkpoints of a sequence, without any that are malformed. */
  loadCheckpoints(key: WorkKey): Promise<Checkpoint[]>;
  /** Replaces the stored checkpoints of a sequence. */
  saveCheckpoints(key: WorkKey, checkpoints: readonly Checkpoint[]): Promise<void>;
  loadMode(): Promise<Mode | undefined>;
  saveMode(mode: Mode): Promise<void>;
  clear(): Promise<void>;
}

/** Saves one sequence's project incrementally. */
export interface ProjectWriter {
  readonly key: WorkKey;
  /** Declares what is currently stored under `key`. After undefined, the next save rewrites every page. */
  setBaseline(project: Project | undefined): void;
  /** Atomic: a failed save leaves the previous one intact. */
  save(project: Project): Promise<void>;
}

type HeaderRecord = ProjectRecord & { savedAt: number };
type PagesByTarget = Map<number, readonly (ResultPage | undefined)[]>;

/** Stored projects are found by this key, so its format must never change. */
export function createWorkKey(sequence: SequenceRecord, fingerprints: string[]): WorkKey {
  // Band names affect no result, so the work stays under its key when they change.
  const readOptions = Object.entries(sequence.read)
    .filter(([name, value]) => value !== undefined && name !== "band_names")
    .sort();
  return [
    `${getBaseName(sequence)} ${formatShape(sequence)}`,
    JSON.stringify([fingerprints, sequence.name, readOptions]),
  ];
}

/** The database is opened on first use. */
export function createProjectStore(): ProjectStore {
  const database = createStore("vlhtrack-work", "work");
  return {
    loadSelection: async (filesFingerprint) => get(filesFingerprint, database),
    saveSelection: async (filesFingerprint, selection) =>
      update<StoredSelection>(filesFingerprint, (stored) => mergeSelection(stored, selection), database),
    load: (key) => loadRecord(database, key),
    findSimilar: (key) => findSimilarRecord(database, key),
    createWriter(key, filesFingerprint, selection) {
      let baseline: PagesByTarget | undefined;
      const setBaseline = (project: Project | undefined): void => {
        baseline = project && getPagesByTarget(project);
      };
      const write = (project: Project): Promise<void> =>
        writeAtomically(database, async (store) => {
          // Another tab may have cleared the store since the last save.
          const storedPages = (await promisifyRequest(store.count(key))) > 0 ? baseline : undefined;
          if (!storedPages) store.delete(createPrefixRange(key));
          store.put(
            { ...toProjectRecord(project, () => []), savedAt: Date.now() } satisfies HeaderRecord,
            key,
          );
          if (selection) {
            const stored = await promisifyRequest(store.get(filesFingerprint));
            store.put(mergeSelection(stored, selection), filesFingerprint);
          }
          await writeChangedPages(store, key, getPagesByTarget(project), storedPages);
        });
      const save = async (project: Project): Promise<void> => {
        try {
          await write(project);
        } catch (error) {
          // Checkpoints must not take the space that the work needs.
          const isQuotaError = error instanceof DOMException && error.name === "QuotaExceededError";
          if (!isQuotaError || !(await deleteAllCheckpoints(database).catch(() => false))) throw error;
          await write(project);
        }
        setBaseline(project);
      };
      return { key, setBaseline, save };
    },
    async loadCheckpoints(key) {
      const stored: unknown = await get([CHECKPOINTS_PREFIX, ...key], database);
      return Array.isArray(stored) ? stored.filter(isCheckpoint) : [];
    },
    async saveCheckpoints(key, checkpoints) {
      if (checkpoints.length > 0) await set([CHECKPOINTS_PREFIX, ...key], checkpoints, database);
      else await del([CHECKPOINTS_PREFIX, ...key], database);
    },
    loadMode: async () => get(MODE_KEY, database),
    saveMode: async (mode) => set(MODE_KEY, mode, database),
    clear: () => clear(database),
  };
}

/** Returns `selection`, with the read options that `stored` holds for the other sequences. */
function mergeSelection(stored: StoredSelection | undefined, selection: SequenceSelection): StoredSelection {
  if (!stored) return selection;
  const earlierOptions = { ...stored.earlierOptions, [stored.index]: stored.options };
  delete earlierOptions[selection.index];
  return { ...selection, earlierOptions };
}

/** Matches every array key that starts with `prefix`. In IndexedDB, an array sorts after any string or number. */
function createPrefixRange(prefix: string[]): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}

function isCheckpoint(value: Partial<Checkpoint> | null | undefined): value is Checkpoint {
  return value?.state instanceof Uint8Array && [value.targetId, value.frame].every(Number.isInteger);
}

/** Deletes the checkpoints of every sequence. Resolves to true if there were any. */
async function deleteAllCheckpoints(database: UseStore): Promise<boolean> {
  const range = createPrefixRange([CHECKPOINTS_PREFIX]);
  const count = await database("readonly", (store) => promisifyRequest(store.count(range)));
  if (count > 0) await writeAtomically(database, async (store) => void store.delete(range));
  return count > 0;
}

function getPagesByTarget({ targets }: Project): PagesByTarget {
  return new Map(targets.map(({ id, results }) => [id, results.pages]));
}

async function loadRecord(database: UseStore, key: WorkKey): Promise<unknown> {
  const [keys, values] = await database("readonly", (store) =>
    Promise.all([
      promisifyRequest(store.getAllKeys(createPrefixRange(key))),
      promisifyRequest(store.getAll(createPrefixRange(key))),
    ]),
  );
  const [header, ...chunks] = values as [HeaderRecord | undefined, ...ChunkRecord[]];
  if (!header || header.version > PROJECT_VERSION) return header;
  for (const [index, chunk] of chunks.entries()) {
    const [, , targetId] = keys[index + 1] as unknown[];
    const target = header.targets.find(({ id }) => id === targetId);
    if (target) appendChunk(target, chunk);
  }
  return header;
}

async function findSimilarRecord(
  database: UseStore,
  [nameAndShape]: WorkKey,
): ReturnType<ProjectStore["findSimilar"]> {
  const keys = await database("readonly", (store) =>
    promisifyRequest(store.getAllKeys(createPrefixRange([nameAndShape]))),
  );
  const headerKeys = (keys as WorkKey[]).filter((key) => key.length === 2);
  const candidates = await Promise.all(
    headerKeys.map(async (key) => ({ key, savedAt: (await get<HeaderRecord>(key, database))?.savedAt ?? 0 })),
  );
  return candidates.sort((a, b) => b.savedAt - a.savedAt)[0];
}

/** Runs `write` in one transaction, which is aborted if `write` throws. Resolves once it has committed. */
function writeAtomically(database: UseStore, write: (store: IDBObjectStore) => Promise<void>): Promise<void> {
  return database("readwrite", async (store) => {
    const committed = promisifyRequest(store.transaction);
    try {
      await write(store);
    } catch (error) {
      committed.catch(() => undefined);
      if (!store.transaction.error) store.transaction.abort();
      throw error;
    }
    await committed;
  });
}

async function writeChangedPages(
  store: IDBObjectStore,
  key: WorkKey,
  current: PagesByTarget,
  stored: PagesByTarget = new Map(),
): Promise<void> {
  for (const targetId of new Set([...current.keys(), ...stored.keys()])) {
    const [currentPages = [], storedPages = []] = [current.get(targetId), stored.get(targetId)];
    for (let pageIndex = 0; pageIndex < Math.max(currentPages.length, storedPages.length); pageIndex++) {
      if (currentPages[pageIndex] === storedPages[pageIndex]) continue;
      const pageKey = [...key, targetId, pageIndex];
      const entries = listPageEntries(currentPages[pageIndex], pageIndex);
      // Awaiting each page splits a long sequence over many tasks, so that the main thread stays responsive.
      if (entries.length > 0) await promisifyRequest(store.put(toChunkRecord(entries), pageKey));
      else store.delete(pageKey);
    }
  }
}
