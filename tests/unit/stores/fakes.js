/** The application's stores on in-memory fakes of the workers, the storage and the browser. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { signal } from "@preact/signals";
import { createRouter } from "../../../www/app/router.ts";
import { toProjectRecord } from "../../../www/model/project.ts";
import { createPersistenceRequest } from "../../../www/services/storage/persistence.ts";
import { ActivityStore } from "../../../www/stores/activity.ts";
import { createAppStores } from "../../../www/stores/appStores.ts";

export const FRAME_COUNT = 6;
export const GROUNDING_BYTES = 163e6;
const MASK = { region: { x: 0, y: 0, w: 8, h: 8 }, size: 2, bits: new Uint8Array([15]) };

/** The ground truth. The fake tracker moves a box by the same 10 px per frame. */
export const getTrueBox = (frame) => ({ x: 10 * frame, y: 5, w: 20, h: 20 });

/** Returns the x of each row of a target's boxes, with null for a frame that has no box. */
export const listBoxXs = (target) => target.results.toBoxRows().map((box) => box?.x ?? null);

export function createFiles(name = "disc") {
  return { files: [new File([name], `${name}.npy`)], paths: [`${name}.npy`] };
}

export async function waitUntil(predicate, timeoutMs = 5000) {
  const deadline = performance.now() + timeoutMs;
  while (!predicate()) {
    assert.ok(performance.now() < deadline, `timed out waiting for ${predicate}`);
    await sleep(1);
  }
}

/** Stands in for `WorkerClient`. It records each call, and first awaits `hooks[method]`, which may throw. */
class FakeWorker {
  calls = [];
  hooks = {};

  constructor(methods) {
    this.api = {};
    for (const [name, method] of Object.entries(methods)) {
      this.api[name] = async (...args) => {
        this.calls.push({ name, args });
        await this.hooks[name]?.(...args);
        return method(...args);
      };
    }
  }

  call(use) {
    return use(this.api);
  }

  callWithSource(source, use) {
    const name = source.kind === "scene" ? source.name : source.picked.paths[source.index].split(".")[0];
    const info = { name, frames: FRAME_COUNT, width: 100, height: 50, bands: 16, mosaic: null };
    const groundTruth = Array.from({ length: FRAME_COUNT }, (_, index) => getTrueBox(index + 1));
    return use(this.api, { info, groundTruth });
  }

  async listSequenceNames({ paths }) {
    return paths.map((path) => path.split(".")[0]);
  }

  /** Returns the arguments of each call of `method`. */
  listCalls(method) {
    return this.calls.filter(({ name }) => name === method).map(({ args }) => args);
  }

  /** Blocks the next call of `method` whose arguments match `predicate`, until `release` is called. */
  blockCall(method, predicate = () => true) {
    const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
    this.hooks[method] = async (...args) => {
      if (!predicate(...args)) return;
      delete this.hooks[method];
      reached.resolve();
      await released.promise;
    };
    return { reached: reached.promise, release: released.resolve };
  }
}

function createViewer() {
  return new FakeWorker({
    renderFrame: (frame) => ({ frame }),
    sampleSpectra: () => [[1, 2, 3]],
    decodeFrame: () => ({ values: new Float32Array(1), layout: null, decodeMs: 1 }),
    readSpectra: () => ({ target: [1, 2, 3] }),
    computeIous: (boxes) => boxes.map(() => 0.75),
    formatBoxes: (boxes) => boxes.map((box) => box?.x ?? 0).join("\n"),
  });
}

/**
 * A fake tracker worker. A tracker's box depends on its history, through `driftPerUpdate`: its y grows by that much
 * with each update. From `splitFrame` on, it reports other bands. A search finds two objects from
 * `firstVisibleFrame` on. `hasGrounding` is true if the grounding model is loaded or cached.
 */
export function createTracker({
  driftPerUpdate = 0,
  splitFrame = Infinity,
  firstVisibleFrame = 1,
  hasGrounding = false,
} = {}) {
  const trackers = new Map();
  const previewTarget = ({ text, bands, ...options }) => {
    const usesGrounding = Boolean(options.usesGrounding) && worker.hasGrounding;
    const measuredDescription =
      options.measuredDescription ?? (usesGrounding ? "a named sentence" : "a measured sentence");
    return {
      description: text || measuredDescription,
      measuredDescription,
      usesGrounding,
      bands: { selected: bands ?? [1, 2, 3], candidates: [] },
      mask: MASK,
    };
  };
  const worker = new FakeWorker({
    previewTarget,
    countMissingGroundingBytes: () => (worker.hasGrounding ? 0 : GROUNDING_BYTES),
    loadGrounding: () => void Object.assign(worker, { hasGrounding: true }),
    restoreGrounding: () => worker.hasGrounding,
    findObjects: (frame) =>
      frame >= firstVisibleFrame
        ? [0, 1].map((rank) => ({ box: { ...getTrueBox(frame), y: 5 + 20 * rank }, score: 0.1 }))
        : [],
    initTracker(options, id) {
      const result = previewTarget(options);
      trackers.set(id, { frame: options.frame, box: options.box, bands: result.bands.selected });
      return result;
    },
    updateTrackers(frame, cube, ids) {
      const estimates = ids.map((id) => {
        const last = trackers.get(id);
        const box = {
          ...last.box,
          x: last.box.x + 10 * (frame - last.frame),
          y: last.box.y + driftPerUpdate,
        };
        const bands = frame >= splitFrame ? [4, 5, 6] : last.bands;
        trackers.set(id, { frame, box, bands });
        return { box, bands, mask: MASK, confidence: 0.9, lost: false, network: true, iou: 1, stages_ms: {} };
      });
      return { estimates, buffer: cube.values };
    },
    saveTracker: (id) => new TextEncoder().encode(JSON.stringify(trackers.get(id))),
    restoreTracker: (state, _weights, id) =>
      void trackers.set(id, JSON.parse(new TextDecoder().decode(state))),
    freeTracker: (id) => void trackers.delete(id),
    findBoxesAt: (_frame, points) =>
      [8, 4, 16].map((side) => ({ x: Math.floor(points[0].x), y: 0, w: side * points.length, h: side })),
  });
  return Object.assign(worker, { hasGrounding });
}

/** A project store and tab locks. Two apps that share one behave as two tabs. Set `saveError` to fail saves. */
export function createStorage() {
  const storage = {
    records: new Map(),
    checkpoints: new Map(),
    locks: new Map(),
    saveCount: 0,
    saveError: undefined,
    persistenceRequestCount: 0,
  };
  storage.projectStore = {
    loadMode: async () => storage.mode,
    saveMode: async (mode) => void Object.assign(storage, { mode }),
    loadSelection: async () => undefined,
    findSimilar: async () => undefined,
    load: async (key) => structuredClone(storage.records.get(key.join())),
    loadCheckpoints: async (key) => structuredClone(storage.checkpoints.get(key.join()) ?? []),
    saveCheckpoints: async (key, checkpoints) => void storage.checkpoints.set(key.join(), checkpoints),
    createWriter: (key) => ({
      setBaseline() {},
      async save(project) {
        if (storage.saveError) throw storage.saveError;
        storage.saveCount += 1;
        storage.records.set(
          key.join(),
          toProjectRecord(project, ({ results }) => results.entries()),
        );
      },
    }),
  };
  storage.requestPersistence = createPersistenceRequest({
    persist: async () => storage.persistenceRequestCount++,
  });
  storage.acquireTabLock = async (name, steal, onStolen) => {
    if (storage.locks.has(name) && !steal) return undefined;
    storage.locks.get(name)?.();
    storage.locks.set(name, onStolen);
    return () => {
      if (storage.locks.get(name) === onStolen) storage.locks.delete(name);
    };
  };
  return storage;
}

/** A window with a session history. `history.go` fires `popstate` synchronously. */
function createWindow() {
  const location = new URL("https://example.org/");
  const window = Object.assign(new EventTarget(), {
    location,
    navigator: { language: "en" },
    document: { documentElement: {} },
  });
  const entries = [{ state: null, href: location.href }];
  let index = 0;
  window.history = {
    get state() {
      return entries[index].state;
    },
    replaceState(state, _title, url = location.href) {
      location.href = new URL(url, location).href;
      entries[index] = { state, href: location.href };
    },
    pushState(state, title, url) {
      entries.length = ++index;
      this.replaceState(state, title, url);
    },
    go(offset) {
      index += offset;
      location.href = entries[index].href;
      window.dispatchEvent(new Event("popstate"));
    },
  };
  return window;
}

/** Creates the stores and their fakes. The open sequence is closed when the test `t` ends. */
export function createTestApp(t, { storage = createStorage(), forcedMode } = {}) {
  const app = {
    storage,
    viewer: createViewer(),
    tracker: createTracker(),
    window: createWindow(),
    memoryReleaseCount: 0,
    downloads: [],
    cpuFallbackCount: 0,
    prefetchGrounding: t.mock.fn(async () => {}),
    findNotice: (topic) => app.notices.all.value.find((notice) => notice.topic === topic),
    async openFiles(name) {
      await app.workspace.openFiles(createFiles(name));
      assert.ifError(app.workspace.openError.value);
      return app.workspace.sequence.value;
    },
  };
  const stores = createAppStores({
    router: createRouter(app.window),
    activity: new ActivityStore(),
    engine: {
      modelError: signal(undefined),
      getViewerWorker: async () => app.viewer,
      getTrackerWorker: async () => app.tracker,
      prefetchGrounding: (...args) => app.prefetchGrounding(...args),
      releaseMemory: () => void app.memoryReleaseCount++,
      fallBackToCpu: async () => void app.cpuFallbackCount++,
    },
    storage,
    downloadFile: (name, contents) => app.downloads.push({ name, contents }),
    window: app.window,
    forcedMode,
  });
  t.after(() => stores.workspace.closeSequence());
  return Object.assign(app, stores);
}
