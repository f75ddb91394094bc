import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { ForeignTextWarning } from "../../../ui/components/ForeignTextWarning.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { useLessonStore } from "../context.ts";
import type { Lesson } from "../course/lesson.ts";
import { COLOURS, CONTROLS, MAX_TEXT_LENGTH, type SettingName } from "../settings.ts";

/** Avoids running the text encoder on every keystroke. */
const TYPING_DEBOUNCE_MS = 300;

export function Controls({ lesson, bandCount }: { lesson: Lesson; bandCount: number | undefined }): VNode {
  return (
    <div class="lesson-controls">
      {lesson.controls.map((name) =>
        name === "text" ? (
          <DescriptionField key={name} lesson={lesson} />
        ) : (
          <SettingField key={name} name={name} max={name === "band" ? (bandCount ?? 1) - 1 : undefined} />
        ),
      )}
    </div>
  );
}

function SettingField({ name, max }: { name: SettingName; max: number | undefined }): VNode | null {
  const store = useLessonStore();
  const [control, value, testId] = [CONTROLS[name], store.state.value.settings[name], `set-${name}`];
  switch (control.kind) {
    case "slider":
      return (
        <label class="field" data-setting={name}>
          <span>
            {t(control.label)}{" "}
            <b aria-hidden="true">{`${Math.min(Number(value), max ?? Infinity)}${control.unit ?? ""}`}</b>
          </span>
          <input
            type="range"
            data-testid={testId}
            min={control.min}
            max={max ?? control.max}
            step={control.step}
            value={Number(value)}
            onInput={({ currentTarget }) => store.updateSettings({ [name]: currentTarget.valueAsNumber })}
          />
        </label>
      );
    case "colour":
      return (
        <label class="field half">
          <span>{t(control.label)}</span>
          <select
            data-testid={testId}
            value={String(value)}
            onChange={({ currentTarget }) => store.updateSettings({ [name]: currentTarget.value })}
          >
            <option value="">{t("As the seed has it")}</option>
            {COLOURS.map((colour) => (
              <option key={colour} value={colour}>
                {t(colour)}
              </option>
            ))}
          </select>
        </label>
      );
    case "checkbox":
      return (
        <label class="lesson-checkbox">
          <input
            type="checkbox"
            data-testid={testId}
            checked={Boolean(value)}
            onChange={({ currentTarget }) => store.updateSettings({ [name]: currentTarget.checked })}
          />
          {t(control.label)}
        </label>
      );
    default:
      return null;
  }
}

function DescriptionField({ lesson: { suggestions = [], topic } }: { lesson: Lesson }): VNode {
  const store = useLessonStore();
  const { settings } = store.state.value;
  const userSequence = store.userSequence.value;
  const draft = useSignal<string | undefined>(undefined);
  const commitText = (text: string): void => {
    draft.value = undefined;
    store.updateSettings({ text });
  };
  useLayoutEffect(() => {
    const text = draft.value;
    const timer = text === undefined ? undefined : setTimeout(() => commitText(text), TYPING_DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [draft.value]);
  // Discards the draft when the user's sequence is left, or text about it could end up in a simulated scene's link.
  useLayoutEffect(() => {
    draft.value = undefined;
  }, [userSequence]);
  return (
    <>
      <label class="field">
        <span>{t("Describe the target, in English")}</span>
        <input
          type="text"
          lang="en"
          data-testid="set-text"
          maxLength={MAX_TEXT_LENGTH}
          autocomplete="off"
          spellcheck={false}
          placeholder={t(
            topic === "grounding" ? "Such as “the white car”" : "Empty: measured from the target",
          )}
          value={draft.value ?? settings.text}
          onInput={({ currentTarget }) => {
            draft.value = currentTarget.value;
          }}
          onChange={({ currentTarget }) => draft.value !== undefined && commitText(currentTarget.value)}
        />
      </label>
      <ForeignTextWarning text={settings.text} getWorker={store.getWorker} />
      <div class="lesson-chips">
        {suggestions.map(([label, sentence]) => (
          <button
            key={label}
            type="button"
            aria-pressed={sentence === settings.text}
            onClick={() => commitText(sentence)}
          >
            {t(label)}
          </button>
        ))}
      </div>
    </>
  );
}
