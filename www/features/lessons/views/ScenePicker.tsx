import { batch } from "@preact/signals";
import type { VNode } from "preact";
import { useStores } from "../../../stores/context.ts";
import { NumberField } from "../../../ui/components/NumberField.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { SENSOR_NAMES } from "../../../ui/sensors.ts";
import type { Clip } from "../Clip.ts";
import { useLessonStore } from "../context.ts";
import { CHALLENGE_LABELS, isSameScene, MAX_SEED, type SceneChoice } from "../scenes.ts";

/** The value of the option that selects the workbench's sequence. */
const USER_SEQUENCE_OPTION = "own";

export function ScenePicker({ clip }: { clip: Clip | undefined }): VNode {
  const store = useLessonStore();
  const { workspace } = useStores();
  const { lesson, scene } = store.state.value;
  const [userSequence, openSequence] = [store.userSequence.value, workspace.sequence.value];
  const updateScene = (changes: Partial<SceneChoice>): void =>
    store.selectScene({ ...scene, ...changes }, false);
  // A featured scene shows its effect only with the lesson's own sentence.
  const selectFeaturedScene = (featuredScene: SceneChoice): void =>
    batch(() => {
      updateScene(featuredScene);
      store.updateSettings({ text: lesson.settings.text ?? "" });
    });
  return (
    <div class="lesson-scene">
      <label class="field">
        <span>{t("Scene")}</span>
        <select
          data-testid="lesson-scene"
          value={userSequence ? USER_SEQUENCE_OPTION : scene.challenge}
          onChange={({ currentTarget: { value } }) =>
            value === USER_SEQUENCE_OPTION
              ? store.selectScene(scene, true)
              : updateScene({ challenge: value as SceneChoice["challenge"] })
          }
        >
          {Object.entries(CHALLENGE_LABELS).map(([value, label]) => (
            <option key={value} value={value}>
              {t("Simulated: {name}", { name: t(label) })}
            </option>
          ))}
          {lesson.requirements && (
            <option value={USER_SEQUENCE_OPTION} disabled={!openSequence}>
              {openSequence
                ? t("Yours: {name}", { name: openSequence.info.name })
                : t("Yours: open it in the workbench")}
            </option>
          )}
        </select>
      </label>
      {userSequence ? (
        clip && (
          <p class="hint">
            {t("From frame {first} of your file, which stays on this device.", { first: clip.firstFrame })}
          </p>
        )
      ) : (
        <>
          <label class="field">
            <span>{t("Camera")}</span>
            <select
              data-testid="lesson-camera"
              value={scene.camera}
              onChange={({ currentTarget }) =>
                updateScene({ camera: currentTarget.value as SceneChoice["camera"] })
              }
            >
              {Object.entries(SENSOR_NAMES).map(([value, name]) => (
                <option key={value} value={value}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          <NumberField
            label={t("Seed")}
            testId="lesson-seed"
            value={scene.seed}
            range={[0, MAX_SEED]}
            onInput={(seed) => seed !== undefined && updateScene({ seed })}
          />
        </>
      )}
      {lesson.featuredScenes && (
        <div class="lesson-chips">
          {lesson.featuredScenes.map(({ label, scene: featuredScene }) => (
            <button
              key={label}
              type="button"
              aria-pressed={!userSequence && isSameScene(scene, featuredScene)}
              onClick={() => selectFeaturedScene(featuredScene)}
            >
              {t(label)}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
