import { SENSOR_NAMES } from "../../ui/sensors.ts";
import { COURSE } from "./course/index.ts";
import type { Lesson } from "./course/lesson.ts";
import { CHALLENGE_LABELS, MAX_SEED, type SceneChoice } from "./scenes.ts";
import {
  COLOURS,
  CONTROLS,
  type Control,
  DEFAULT_SETTINGS,
  MAX_TEXT_LENGTH,
  SCENE_SPECIFIC_SETTINGS,
  type SettingName,
  type Settings,
} from "./settings.ts";

/** The open lesson and its inputs. */
export interface LessonState {
  lesson: Lesson;
  scene: SceneChoice;
  /** If true, the lesson runs on the sequence that is open in the workbench instead of `scene`. */
  isUserSequence: boolean;
  settings: Settings;
}

const COORDINATE_RANGE = { min: 0, max: 10_000, step: 0.01 };

export function getInitialState(lesson: Lesson, isUserSequence: boolean): LessonState {
  return {
    lesson,
    scene: lesson.scene,
    isUserSequence: isUserSequence && lesson.requirements !== undefined,
    settings: { ...DEFAULT_SETTINGS, ...lesson.settings },
  };
}

/**
 * Returns `state` on another scene. It resets the scene-specific settings, so that none passes from a user's file into
 * a link. The sentence is kept from one simulated scene to the next.
 */
export function changeScene(state: LessonState, scene: SceneChoice, isUserSequence: boolean): LessonState {
  const { lesson, settings } = state;
  const initial = getInitialState(lesson, isUserSequence).settings;
  const keepsText = !state.isUserSequence && !isUserSequence;
  const resets = SCENE_SPECIFIC_SETTINGS.filter((name) => !(keepsText && name === "text")).map((name) => [
    name,
    initial[name],
  ]);
  return { lesson, scene, isUserSequence, settings: { ...settings, ...Object.fromEntries(resets) } };
}

/** A parameter that is missing, unknown or out of range takes the lesson's initial value. */
export function parseLessonLink({ searchParams: query, hash }: URL, isUserSequence = false): LessonState {
  const lesson = COURSE.find(({ id }) => id === query.get("lesson")) ?? COURSE[0];
  const initial = getInitialState(lesson, isUserSequence);
  const scene = {
    challenge: parseKey(CHALLENGE_LABELS, query.get("scene")) ?? initial.scene.challenge,
    camera: parseKey(SENSOR_NAMES, query.get("camera")) ?? initial.scene.camera,
    seed: parseNumber(query.get("seed"), { min: 0, max: MAX_SEED, step: 1 }) ?? initial.scene.seed,
  };
  const fragment = new URLSearchParams(hash.slice(1));
  const entries = listSettingNames(lesson).flatMap((name) => {
    const text = fragment.get(name);
    const value = text === null ? undefined : parseSetting(CONTROLS[name], text);
    return value === undefined ? [] : [[name, value]];
  });
  return { ...initial, scene, settings: { ...initial.settings, ...Object.fromEntries(entries) } };
}

/** Settings go in the URL fragment, which a browser never sends to a server, because `text` is typed by the user. */
export function formatLessonLink(
  baseUrl: URL,
  { lesson, scene, isUserSequence, settings }: LessonState,
): URL {
  const link = new URL(baseUrl);
  link.searchParams.set("lesson", lesson.id);
  if (!isUserSequence) {
    link.searchParams.set("scene", scene.challenge);
    link.searchParams.set("camera", scene.camera);
    link.searchParams.set("seed", String(scene.seed));
  }
  const entries = listSettingNames(lesson)
    .filter((name) => !(isUserSequence && SCENE_SPECIFIC_SETTINGS.includes(name)))
    .flatMap((name) => {
      const value = settings[name];
      return value === null ? [] : [[name, formatSetting(CONTROLS[name], value)]];
    });
  link.hash = String(new URLSearchParams(entries));
  return link;
}

function listSettingNames(lesson: Lesson): SettingName[] {
  return Object.keys(lesson.settings) as SettingName[];
}

function parseKey<Table extends object>(table: Table, key: string | null): keyof Table | undefined {
  return key !== null && Object.hasOwn(table, key) ? (key as keyof Table) : undefined;
}

/** Returns `text` rounded to a multiple of `range.step`, or undefined if it is not a number within `range`. */
function parseNumber(
  text: string | null,
  range: { min: number; max: number; step: number },
): number | undefined {
  const value = text?.trim() ? Number(text) : Number.NaN;
  if (!(value >= range.min && value <= range.max)) return undefined;
  return Number((Math.round(value / range.step) * range.step).toFixed(2));
}

function parseSetting(control: Control, text: string): Settings[SettingName] | undefined {
  switch (control.kind) {
    case "slider":
      return parseNumber(text, control);
    case "text":
      return text.slice(0, MAX_TEXT_LENGTH);
    case "colour":
      return COLOURS.find((colour) => colour === text);
    case "checkbox":
      return text === "true";
    case "coordinates": {
      const values = text.split("_").map((part) => parseNumber(part, COORDINATE_RANGE));
      if (values.length !== control.keys.length || values.includes(undefined)) return undefined;
      return Object.fromEntries(
        control.keys.map((key, index) => [key, values[index]]),
      ) as unknown as Settings["box"];
    }
  }
}

function formatSetting(control: Control, value: NonNullable<Settings[SettingName]>): string {
  if (control.kind !== "coordinates") return String(value);
  return control.keys.map((key) => Number(Reflect.get(Object(value), key).toFixed(2))).join("_");
}
