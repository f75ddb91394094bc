import { effect, type ReadonlySignal, type Signal } from "@preact/signals";
import type { SequenceRecord } from "../../model/project.ts";
import type { SequenceMetadata, Source } from "../../model/source.ts";
import type { ProjectStore } from "../../services/storage/projectStore.ts";
import type { acquireTabLock } from "../../services/storage/tabLock.ts";
import type { ActivityStore } from "../activity.ts";
import type { EngineStore } from "../engine.ts";
import type { NoticeStore } from "../notices.ts";
import type { ResultExportStore } from "../resultExports.ts";
import type { SettingsStore } from "../settings.ts";
import type { ViewOptionsStore } from "../viewOptions.ts";

export interface StorageServices {
  projectStore: ProjectStore;
  acquireTabLock: typeof acquireTabLock;
  /** Asks the browser not to evict what is stored. */
  requestPersistence: () => void;
}

/** The application-level stores and services that a sequence uses. */
export interface SequenceDependencies {
  activity: ActivityStore;
  engine: EngineStore;
  notices: NoticeStore;
  resultExports: ResultExportStore;
  settings: SettingsStore;
  viewOptions: ViewOptionsStore;
  storage: StorageServices;
  /** Exports whichever sequence is open. A storage notice that offers this can outlive its own sequence. */
  exportOpenProject: () => void;
}

/** The immutable data of an open sequence. */
export interface SequenceData extends SequenceMetadata {
  source: Source;
  /** Frame 1 in false colour. */
  firstImage: ImageData;
  /** Identifies the picked files, or the scene. */
  sourceFingerprint: string;
  /** Identifies the first box and the first frame. */
  contentFingerprint: string;
}

export type TrackingPhase = "idle" | "starting" | "running" | "pausing" | "paused" | "done";

/** What every part of a `SequenceStore` receives. */
export interface SequenceScope extends SequenceDependencies, SequenceData {
  record: SequenceRecord;
  /** Only `TrackingStore` writes it. */
  phase: Signal<TrackingPhase>;
  /** While this is true, only `TrackingStore` changes the targets. */
  busy: ReadonlySignal<boolean>;
  /** Aborted by `SequenceStore.dispose`. Results that arrive from a worker after that are dropped. */
  disposed: AbortSignal;
}

/** Runs `callback` as an effect until the sequence is disposed. */
export function addEffect({ disposed }: SequenceScope, callback: Parameters<typeof effect>[0]): void {
  disposed.addEventListener("abort", effect(callback), { once: true });
}

/** Makes the running effect depend on `signals`. */
export function dependOn(...signals: ReadonlySignal<unknown>[]): void {
  for (const signal of signals) signal.value;
}
