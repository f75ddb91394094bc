import * as v from "valibot";
import type { ReadOptions, SceneConfig } from "vlhtrack";
import {
  PROJECT_FORMAT,
  PROJECT_VERSION,
  type Project,
  type ProjectRecord,
  type TargetRecord,
} from "./project.ts";
import { ProjectError } from "./projectError.ts";
import { isKeyframe, type ResultEntry, Results } from "./results.ts";
import type { Target } from "./target.ts";

const MAX_FRAME_COUNT = 1e6;
const MAX_MASK_SIZE = 256;

const integerInRange = (min: number, max = Number.MAX_SAFE_INTEGER) =>
  v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));

/** Accepts any object. Rust validates the fields when the object is passed to it. */
const opaqueObject = <T>() => v.custom<T>((value) => typeof value === "object" && value !== null);

const finiteSchema = v.pipe(v.number(), v.finite());
const rectSchema = v.object({ x: finiteSchema, y: finiteSchema, w: finiteSchema, h: finiteSchema });
const modeSchema = v.picklist(["full", "fast"]);
const overrideSchema = v.nullable(v.strictTuple([integerInRange(0), integerInRange(0), integerInRange(0)]));

const runSchema = v.object({
  release: v.string(),
  weights: v.string(),
  mode: modeSchema,
  text: v.string(),
  override: overrideSchema,
  sentence: v.string(),
  bands: v.pipe(v.array(integerInRange(0)), v.length(3)),
  from: v.object({ frame: integerInRange(1), box: rectSchema }),
  direction: v.picklist([1, -1]),
  usesGrounding: v.optional(v.literal(true)),
});

const frameSchema = v.object({
  frame: integerInRange(1),
  kind: v.picklist(["start", "correction", "tracked", "skipped"]),
  box: rectSchema,
  confidence: v.nullable(finiteSchema),
  lost: v.boolean(),
  network: v.boolean(),
  run: v.nullable(integerInRange(0)),
  mask: v.nullable(
    v.object({
      region: rectSchema,
      size: integerInRange(1, MAX_MASK_SIZE),
      bits: v.pipe(v.string(), v.base64()),
    }),
  ),
});

const targetSchema = v.object({
  id: integerInRange(1),
  text: v.string(),
  override: overrideSchema,
  runs: v.array(runSchema),
  frames: v.array(frameSchema),
});

const headerSchema = v.object({ format: v.literal(PROJECT_FORMAT), version: integerInRange(1) });

const version1Schema: v.GenericSchema<unknown, ProjectRecord> = v.object({
  format: v.literal(PROJECT_FORMAT),
  version: v.literal(1),
  sequence: v.object({
    name: v.string(),
    frames: integerInRange(1, MAX_FRAME_COUNT),
    width: integerInRange(1),
    height: integerInRange(1),
    bands: integerInRange(1),
    read: opaqueObject<ReadOptions>(),
    scene: v.nullable(opaqueObject<SceneConfig>()),
  }),
  mode: modeSchema,
  targets: v.pipe(v.array(targetSchema), v.minLength(1)),
});

function createDamagedError(path: string): ProjectError {
  return new ProjectError({ kind: "damaged", path });
}

/** Checks the constraints that the schema cannot express, and rebuilds the target's results. */
function parseTarget(
  { id, text, override, runs, frames }: TargetRecord,
  targetIndex: number,
  { sequence }: ProjectRecord,
): Target {
  const entries = frames.map(({ frame, mask, run, ...fields }, index): ResultEntry => {
    const bits = Uint8Array.from(atob(mask?.bits ?? ""), (character) => character.charCodeAt(0));
    const result = { ...fields, iou: null, mask: mask && { ...mask, bits }, run: runs[run ?? -1] ?? null };
    const isInOrder = frame > (frames[index - 1]?.frame ?? 0) && frame <= sequence.frames;
    const isMaskComplete = bits.length === Math.ceil((mask?.size ?? 0) ** 2 / 8);
    if (!isInOrder || !isMaskComplete || isKeyframe(result) !== (result.run === null))
      throw createDamagedError(`targets.${targetIndex}.frames.${index}`);
    return [frame, result];
  });
  const startCount = frames.filter(({ kind }) => kind === "start").length;
  if (startCount !== Math.min(frames.length, 1)) throw createDamagedError(`targets.${targetIndex}.frames`);
  if (override?.some((band) => band >= sequence.bands))
    throw createDamagedError(`targets.${targetIndex}.override`);
  return { id, text, override, results: new Results().with(entries) };
}

/** Validates a whole project record from a file or from IndexedDB. Throws `ProjectError` if it is invalid. */
export function parseProject(record: unknown): Project {
  if (!v.is(headerSchema, record)) throw new ProjectError({ kind: "not-a-project" });
  if (record.version > PROJECT_VERSION)
    throw new ProjectError({ kind: "newer-version", version: record.version });
  const parsed = v.safeParse(version1Schema, record, { abortEarly: true });
  if (!parsed.success) throw createDamagedError(v.getDotPath(parsed.issues[0]) ?? "");
  const { sequence, mode, targets } = parsed.output;
  if (new Set(targets.map(({ id }) => id)).size < targets.length) throw createDamagedError("targets");
  return {
    sequence,
    mode,
    targets: targets.map((target, index) => parseTarget(target, index, parsed.output)),
  };
}
