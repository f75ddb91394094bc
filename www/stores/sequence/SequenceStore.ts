import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { SequenceInfo } from "vlhtrack";
import type { Project, SequenceRecord } from "../../model/project.ts";
import type { SequenceMetadata, Source } from "../../model/source.ts";
import { AnnotationStore } from "./annotation.ts";
import { AutosaveStore } from "./autosave.ts";
import { CheckpointStore } from "./checkpoints.ts";
import { DisplayStore } from "./display.ts";
import { LabelImportStore } from "./labelImport.ts";
import { PlanStore } from "./plans.ts";
import { PlaybackStore } from "./playback.ts";
import { WorkRestorer } from "./restore.ts";
import type { SequenceData, SequenceDependencies, SequenceScope, TrackingPhase } from "./scope.ts";
import { SearchStore } from "./search.ts";
import { SpectraStore } from "./spectra.ts";
import { TargetPreviewStore } from "./targetPreview.ts";
import { TargetStore } from "./targets.ts";
import { TimingStore } from "./timings.ts";
import { TrackerSessions } from "./trackerSessions.ts";
import { TrackingStore } from "./tracking.ts";

function toSequenceRecord({ source, info }: SequenceData): SequenceRecord {
  const { name, frames, width, height, bands } = info;
  const read = source.kind === "files" ? source.options : {};
  return { name, frames, width, height, bands, read, scene: source.kind === "scene" ? source.config : null };
}

/** All the state of one open sequence. Nothing is ever reset: opening another sequence creates another store. */
export class SequenceStore {
  readonly source: Source;
  readonly info: SequenceInfo;
  readonly groundTruth: SequenceMetadata["groundTruth"];
  readonly frameRate: number | undefined;
  readonly firstImage: ImageData;
  readonly record: SequenceRecord;
  readonly phase: ReadonlySignal<TrackingPhase>;
  readonly busy: ReadonlySignal<boolean>;

  readonly targets = new TargetStore();
  readonly timings = new TimingStore();
  readonly preview: TargetPreviewStore;
  readonly display: DisplayStore;
  readonly playback: PlaybackStore;
  readonly spectra: SpectraStore;
  readonly annotation: AnnotationStore;
  readonly plans: PlanStore;
  readonly tracking: TrackingStore;
  readonly search: SearchStore;
  readonly autosave: AutosaveStore;
  readonly restore: WorkRestorer;
  readonly labelImport: LabelImportStore;

  readonly #scope: SequenceScope;
  readonly #lifetime = new AbortController();

  /** The store begins with one empty target. `restore` loads its saved work or its first box. */
  constructor(data: SequenceData, dependencies: SequenceDependencies) {
    const phase = signal<TrackingPhase>("idle");
    const busy = computed(() => ["starting", "running", "pausing"].includes(phase.value));
    const record = toSequenceRecord(data);
    const scope = { ...dependencies, ...data, record, phase, busy, disposed: this.#lifetime.signal };
    this.#scope = scope;
    this.source = data.source;
    this.info = data.info;
    this.groundTruth = data.groundTruth;
    this.frameRate = data.frameRate;
    this.firstImage = data.firstImage;
    this.record = record;
    this.phase = phase;
    this.busy = busy;

    // Each part depends only on those above it.
    const { targets, timings } = this;
    this.preview = new TargetPreviewStore(scope, targets);
    const playhead = signal(1);
    this.display = new DisplayStore(scope, targets, this.preview, playhead);
    this.playback = new PlaybackStore(scope, this.display, timings, playhead);
    this.spectra = new SpectraStore(scope, targets, this.playback, this.display);
    this.annotation = new AnnotationStore(scope, targets, this.playback);
    this.plans = new PlanStore(scope, targets, this.playback);
    const { display, playback, plans } = this;
    const checkpoints = new CheckpointStore(scope);
    const sessions = new TrackerSessions(scope, this.preview, checkpoints);
    this.tracking = new TrackingStore(scope, {
      targets,
      timings,
      display,
      playback,
      plans,
      checkpoints,
      sessions,
    });
    this.search = new SearchStore(scope, targets, playback, this.tracking);
    this.autosave = new AutosaveStore(scope, targets, checkpoints, () => this.restore.takeOverSaving());
    this.restore = new WorkRestorer(scope, targets, this.autosave);
    this.labelImport = new LabelImportStore(scope, this.restore);
  }

  toProject(): Project {
    return { sequence: this.record, mode: this.#scope.settings.mode.value, targets: this.targets.all.value };
  }

  /**
   * Stops tracking, playback and every effect, and frees the trackers, all synchronously. The promise resolves when
   * the latest work is saved and the save lock is released.
   */
  dispose(): Promise<void> {
    this.#lifetime.abort();
    return this.autosave.close();
  }
}
