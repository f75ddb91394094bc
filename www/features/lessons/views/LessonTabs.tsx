import type { VNode } from "preact";
import { Icon } from "../../../ui/components/Icon.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { useLessonStore } from "../context.ts";
import { COURSE } from "../course/index.ts";
import { getInitialState } from "../link.ts";

export function LessonTabs(): VNode {
  const store = useLessonStore();
  const { lesson: currentLesson, isUserSequence } = store.state.value;
  return (
    <nav class="lesson-tabs" aria-label={t("Lessons")}>
      {COURSE.map((lesson) => (
        <a
          key={lesson.id}
          href={store.getLink(getInitialState(lesson, isUserSequence)).href}
          aria-current={lesson === currentLesson ? "step" : undefined}
          data-testid={`lesson-step-${lesson.id}`}
          onClick={(event) => {
            if (event.ctrlKey || event.metaKey || event.shiftKey) return;
            event.preventDefault();
            if (lesson !== currentLesson) store.openLesson(lesson);
          }}
        >
          <b>{lesson.exercise ? lesson.id : <Icon name="sliders" />}</b> <span>{t(lesson.shortTitle)}</span>
        </a>
      ))}
    </nav>
  );
}
