import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useStores } from "../../../stores/context.ts";
import { Icon } from "../../../ui/components/Icon.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { useLessonStore } from "../context.ts";
import { COURSE } from "../course/index.ts";

export function LessonFooter(): VNode {
  const store = useLessonStore();
  const { router } = useStores();
  const state = store.state.value;
  const nextLesson = COURSE[COURSE.indexOf(state.lesson) + 1];
  const link = store.getLink(state).href;
  const lastAttempt = useSignal<{ link: string; copied: boolean } | undefined>(undefined);
  const copyLink = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(link);
      lastAttempt.value = { link, copied: true };
    } catch {
      // The Clipboard API is unavailable over plain HTTP, which many classrooms use.
      lastAttempt.value = { link, copied: false };
    }
  };
  const currentAttempt = lastAttempt.value?.link === link ? lastAttempt.value : undefined;
  return (
    <div class="lesson-footer">
      <div class="buttons">
        <button type="button" class="large" data-testid="lesson-link" onClick={copyLink}>
          {t("Copy link")}
        </button>
        <button
          type="button"
          class="primary large"
          data-testid="lesson-next"
          onClick={() => (nextLesson ? store.openLesson(nextLesson) : router.navigate("workbench"))}
        >
          {t("Next: {name}", { name: t(nextLesson?.shortTitle ?? "Workbench") })} <Icon name="next" />
        </button>
      </div>
      <p class="hint" role="status">
        {currentAttempt?.copied && t("Copied.")}{" "}
        {currentAttempt && state.isUserSequence && t("The link holds nothing of your file.")}
      </p>
      {currentAttempt && !currentAttempt.copied && (
        <input
          type="text"
          readOnly
          aria-label={t("Link")}
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
    </div>
  );
}
