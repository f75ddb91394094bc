import type { Mode } from "vlhtrack";
import type { ActivityStore } from "./activity.ts";
import { DemoSceneStore } from "./demoScenes.ts";
import { DeviceBenchmarkStore } from "./deviceBenchmark.ts";
import type { EngineStore } from "./engine.ts";
import { NoticeStore } from "./notices.ts";
import { ResultExportStore } from "./resultExports.ts";
import type { Router } from "./router.ts";
import type { StorageServices } from "./sequence/scope.ts";
import { SettingsStore } from "./settings.ts";
import { UnloadGuard } from "./unloadGuard.ts";
import { ViewOptionsStore } from "./viewOptions.ts";
import { WorkspaceStore } from "./workspace.ts";

/** The stores that live as long as the page. `workspace.sequence` holds the store of the open sequence. */
export interface AppStores {
  router: Router;
  activity: ActivityStore;
  engine: EngineStore;
  settings: SettingsStore;
  notices: NoticeStore;
  unloadGuard: UnloadGuard;
  viewOptions: ViewOptionsStore;
  resultExports: ResultExportStore;
  workspace: WorkspaceStore;
  demoScenes: DemoSceneStore;
  deviceBenchmark: DeviceBenchmarkStore;
}

/** Every access of the stores to the browser goes through these, so that tests can pass fakes. */
interface AppDependencies {
  router: Router;
  activity: ActivityStore;
  engine: EngineStore;
  storage: StorageServices;
  downloadFile: (name: string, contents: string) => void;
  window: EventTarget;
  forcedMode: Mode | undefined;
}

export function createAppStores(dependencies: AppDependencies): AppStores {
  const { router, activity, engine, storage, downloadFile, window, forcedMode } = dependencies;
  const settings = new SettingsStore(forcedMode);
  settings.syncMode(storage.projectStore);
  const notices = new NoticeStore();
  const viewOptions = new ViewOptionsStore();
  const resultExports = new ResultExportStore({ engine, notices, downloadFile });
  const shared = { router, activity, engine, settings, notices, viewOptions, resultExports };
  const workspace = new WorkspaceStore({ ...shared, storage });
  const unloadGuard = new UnloadGuard(window);
  // Autosave does not make results safe: a private window clears its storage when it closes.
  unloadGuard.addCondition(() => workspace.hasUnexportedResults());
  return {
    ...shared,
    workspace,
    unloadGuard,
    demoScenes: new DemoSceneStore(engine, workspace),
    deviceBenchmark: new DeviceBenchmarkStore(engine),
  };
}
