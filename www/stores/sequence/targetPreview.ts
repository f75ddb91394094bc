import { computed, signal } from "@preact/signals";
import { findStartKeyframe, findTrackedDescription, type Target } from "../../model/target.ts";
import type { InitResult } from "../../services/workers/protocol.ts";
import { coalesce } from "../coalesce.ts";
import { addEffect, type SequenceScope } from "./scope.ts";
import type { TargetStore } from "./targets.ts";

/** The pause in typing after which the bands are ranked again. */
const DEBOUNCE_MS = 120;
/** The pause after which the grounding model names the object. That pass would delay the preview of a next box. */
const NAMING_DEBOUNCE_MS = 700;

interface PreviewInputs {
  /** Identifies the starting box and the weights. */
  boxKey: string;
  text: string;
}

interface TargetPreview extends PreviewInputs {
  result?: InitResult;
  error?: unknown;
  /** Whether the grounding model has been asked to name the object. */
  isNamed?: boolean;
}

/** The measured description and the band ranking of each target, computed before any tracking. */
export class TargetPreviewStore {
  readonly #scope: SequenceScope;
  readonly #targets: TargetStore;
  readonly #byTargetId = signal<Record<number, TargetPreview>>({});

  /** The preview of the active target's starting box. It may be of an earlier text: see `isUpToDate`. */
  readonly active = computed<TargetPreview | undefined>(() => {
    const target = this.#targets.active.value;
    const preview = this.#byTargetId.value[target.id];
    return preview?.boxKey === this.#getInputs(target).boxKey ? preview : undefined;
  });

  /** The sentence that the active target is tracked with while its text is empty. Tracked results fix it. */
  readonly measuredDescription = computed(
    () =>
      findTrackedDescription(this.#targets.active.value) ?? this.active.value?.result?.measuredDescription,
  );

  readonly isUpToDate = computed(() => {
    const preview = this.active.value;
    if (preview?.text !== this.#targets.active.value.text.trim()) return false;
    return (
      !preview.result || preview.text !== "" || preview.result.description === this.measuredDescription.value
    );
  });

  /** The plain description comes first, because naming the object takes over a second. */
  readonly #nextStep = computed<"preview" | "naming" | undefined>(() => {
    if (!this.isUpToDate.value) return "preview";
    const { text, result, isNamed } = this.active.value ?? {};
    const canName = result && !text && !isNamed && !findTrackedDescription(this.#targets.active.value);
    return canName && this.#scope.settings.usesGrounding.value ? "naming" : undefined;
  });

  constructor(scope: SequenceScope, targets: TargetStore) {
    this.#scope = scope;
    this.#targets = targets;
    addEffect(scope, () => {
      if (scope.busy.value || scope.engine.modelError.value || !this.#nextStep.value) return undefined;
      if (!findStartKeyframe(targets.active.value)) return undefined;
      const timer = setTimeout(
        this.#refresh,
        this.#nextStep.value === "naming" ? NAMING_DEBOUNCE_MS : DEBOUNCE_MS,
      );
      return () => clearTimeout(timer);
    });
  }

  /** Uses the `result` of initialising a tracker as the preview of `target`. */
  recordResult(target: Target, result: InitResult): void {
    this.#setPreview(target.id, { ...this.#getInputs(target), result, isNamed: result.usesGrounding });
  }

  readonly #refresh = coalesce(async () => {
    const { engine, activity, settings, source, busy, disposed } = this.#scope;
    const tracker = await engine.getTrackerWorker().catch(() => undefined);
    const target = this.#targets.active.value;
    const start = findStartKeyframe(target);
    if (!tracker || !start || disposed.aborted || busy.value || !this.#nextStep.value) return;
    const isNamed = this.#nextStep.value === "naming";
    const inputs = { ...this.#getInputs(target), isNamed };
    const options = { ...settings.getInitOptions(target, start), usesGrounding: isNamed };
    const outcome = await tracker
      .callWithSource(source, (api) => api.previewTarget(options))
      .then(
        (result) => ({ result }),
        (error) => ({ error }),
      );
    activity.report(undefined);
    this.#setPreview(target.id, { ...inputs, ...outcome });
  });

  #getInputs(target: Target): PreviewInputs {
    const weightsId = this.#scope.settings.customWeights.value?.id;
    return { boxKey: JSON.stringify([findStartKeyframe(target), weightsId]), text: target.text.trim() };
  }

  #setPreview(targetId: number, preview: TargetPreview): void {
    this.#byTargetId.value = { ...this.#byTargetId.peek(), [targetId]: preview };
  }
}
