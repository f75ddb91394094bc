import { effect, untracked } from "@preact/signals";
import type { VNode } from "preact";
import { Embeddings } from "vlhtrack";
import { BenchmarkStorage } from "../features/benchmarks/storage.ts";
import { createExports } from "../features/exports/Exports.tsx";
import { AskLlm } from "../features/llm/AskLlm.tsx";
import { createLlmSettings } from "../features/llm/llmSettings.ts";
import { OfflineBadge } from "../features/offline/OfflineBadge.tsx";
import { createOfflineStore } from "../features/offline/offlineStore.ts";
import { Workbench } from "../features/workbench/Workbench.tsx";
import { downloadFile } from "../services/files/download.ts";
import { createPersistenceRequest } from "../services/storage/persistence.ts";
import { createProjectStore } from "../services/storage/projectStore.ts";
import { acquireTabLock } from "../services/storage/tabLock.ts";
import { ActivityStore } from "../stores/activity.ts";
import { createAppStores } from "../stores/appStores.ts";
import { StoresContext } from "../stores/context.ts";
import { EngineStore } from "../stores/engine.ts";
import { RELEASE } from "../stores/settings.ts";
import { createLazyComponent } from "../ui/components/lazy.tsx";
import { App } from "./App.tsx";
import { AppHeader } from "./AppHeader.tsx";
import { createClearStorage } from "./clearStorage.ts";
import { createRouter } from "./router.ts";
import { parseForcedOptions } from "./urlParams.ts";

interface Application {
  root: VNode;
  /** Starts the background downloads. Call it after the first render. */
  start(): void;
}

/** The composition root: creates the services and the stores, and connects the features to them and to each other. */
export function createApp(): Application {
  const { forcedDevice, forcedMode } = parseForcedOptions(location.search);
  const activity = new ActivityStore();
  const engine = new EngineStore({ activity, assetsUrl: import.meta.url, forcedDevice });
  const projectStore = createProjectStore();
  const requestPersistence = createPersistenceRequest(navigator.storage);
  const stores = createAppStores({
    router: createRouter(window),
    activity,
    engine,
    storage: { projectStore, acquireTabLock, requestPersistence },
    downloadFile,
    window,
    forcedMode,
  });

  const offline = createOfflineStore({
    getDevice: () => engine.device.peek(),
    waitForModel: engine.getTrackerWorker,
  });
  const precache = (): void => offline.precache();
  effect(() => {
    const phase = stores.workspace.sequence.value?.phase.value;
    if (phase === "done" || phase === "paused") untracked(precache);
  });
  effect(() => {
    if (stores.settings.usesGrounding.value) untracked(precache);
  });

  const benchmarkStorage = new BenchmarkStorage(requestPersistence);
  const erasers = [
    () => projectStore.clear(),
    () => Embeddings.erase(),
    () => offline.erase(),
    () => stores.engine.deviceTimings.erase(),
    () => benchmarkStorage.clear(),
  ];
  const clearStorage = createClearStorage({
    workspace: stores.workspace,
    erasers,
    channel: new BroadcastChannel("vlhtrack-storage"),
    onClearedByOtherTab: () => benchmarkStorage.onClear?.(),
  });

  const llmSettings = createLlmSettings();
  const LlmButton = (): VNode => <AskLlm settings={llmSettings} />;
  const Exports = createExports(stores);
  const Benchmarks = createLazyComponent(async () => {
    const { createBenchmarksPage } = await import("../features/benchmarks/BenchmarksPage.tsx");
    const build = document.querySelector<HTMLMetaElement>("meta[name=tracker-build]")?.content;
    const release = `${RELEASE}+${build}`;
    return createBenchmarksPage({ stores, storage: benchmarkStorage, release, onTracked: precache });
  });
  const Lessons = createLazyComponent(async () => {
    const { createLessonsPage } = await import("../features/lessons/Lessons.tsx");
    return createLessonsPage(precache);
  });

  const Live = createLazyComponent(async () => {
    const { createLivePage } = await import("../features/live/LivePage.tsx");
    return createLivePage(stores, precache);
  });

  const header = (
    <AppHeader onClearStorage={clearStorage}>
      <OfflineBadge offline={offline} />
    </AppHeader>
  );
  const pages = {
    workbench: () => <Workbench DescriptionActions={LlmButton} MoreExports={Exports} />,
    live: () => (
      <main class="route-page">
        <Live />
      </main>
    ),
    benchmarks: () => (
      <main class="route-page">
        <Benchmarks />
      </main>
    ),
    lessons: () => (
      <main class="route-page">
        <Lessons />
      </main>
    ),
  };
  return {
    root: (
      <StoresContext.Provider value={stores}>
        <App header={header} pages={pages} />
      </StoresContext.Provider>
    ),
    start() {
      engine.preloadModel();
      offline.start();
    },
  };
}
