import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { t } from "../../../ui/i18n/index.ts";
import { useLessonStore } from "../context.ts";
import { LESSONS } from "../course/index.ts";
import type { TopicLesson } from "../course/lesson.ts";
import type { Topic, TopicData } from "../experiments/index.ts";
import { FIGURES, type FigureComponent } from "../figures/index.ts";
import { useExperiment } from "../useExperiment.ts";
import { Controls } from "./Controls.tsx";
import { OutcomeSection, PredictionSection } from "./Exercise.tsx";
import { ExperimentStatus } from "./ExperimentStatus.tsx";
import { LessonFooter } from "./LessonFooter.tsx";
import { ScenePicker } from "./ScenePicker.tsx";
import { UnmetRequirement } from "./UnmetRequirement.tsx";

interface Props<T extends Topic> {
  lesson: TopicLesson<T>;
  onModelUsed: () => void;
}

export function LessonPage<T extends Topic>({ lesson, onModelUsed }: Props<T>): VNode {
  const store = useLessonStore();
  const state = store.state.value;
  const userSequence = store.userSequence.value;
  const { runner, unmetRequirement, setFallbackBox, usesFallbackBox } = useExperiment(lesson);
  const result = runner?.result.value;
  const isBusy = runner?.isBusy.value ?? false;
  const { exercise } = lesson;
  const outcome = result && exercise?.computeOutcome(result);
  const Figure: FigureComponent<TopicData[T]> = FIGURES[lesson.topic];

  const predictions = useSignal<Record<string, number>>({});
  // A lesson with featured scenes takes a separate prediction for each scene.
  const predictionKey = JSON.stringify([
    lesson.id,
    lesson.featuredScenes && (state.isUserSequence || state.scene),
  ]);
  const prediction = predictions.value[predictionKey];

  const heading = useRef<HTMLHeadingElement>(null);
  const previousLesson = useRef(lesson);
  useEffect(() => {
    if (previousLesson.current === lesson) return;
    previousLesson.current = lesson;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [lesson]);

  // An experiment may yield before the model has loaded.
  const modelRan = lesson.usesModel && result !== undefined && !isBusy;
  useEffect(() => void (modelRan && onModelUsed()), [modelRan]);

  return (
    <article
      class="lesson"
      data-testid="lesson"
      data-count={LESSONS.length}
      data-lesson={lesson.id}
      data-busy={isBusy}
    >
      <div class="lesson-guide">
        <header>
          <h2 ref={heading} tabIndex={-1}>
            {t(lesson.title)}
          </h2>
          <p>{t(lesson.introduction)}</p>
        </header>
        {exercise && (
          <PredictionSection
            key={`question ${lesson.id}`}
            exercise={exercise}
            prediction={prediction}
            answerIndex={outcome?.answerIndex}
            onPredict={(index) => {
              predictions.value = { ...predictions.value, [predictionKey]: index };
            }}
          />
        )}
        <section key={lesson.id} class="lesson-step">
          {exercise && (
            <>
              <h3>{t("Try this")}</h3>
              <p>
                {t(exercise.instruction)}{" "}
                <button
                  type="button"
                  class="link"
                  data-testid="lesson-try"
                  disabled={!result}
                  onClick={() => result && store.updateSettings(exercise.getSolution(result))}
                >
                  {t("Do it for me")}
                </button>
              </p>
            </>
          )}
          <Controls lesson={state.lesson} bandCount={result?.clip.info.bands} />
        </section>
      </div>
      <section class="lesson-figure" aria-label={t("The experiment")}>
        <ScenePicker clip={result?.clip} />
        {runner && usesFallbackBox && (
          <div class="buttons">
            <button type="button" onClick={() => setFallbackBox(undefined)}>
              {t("Draw the box again")}
            </button>
          </div>
        )}
        {userSequence && !runner && (
          <UnmetRequirement
            firstImage={userSequence.firstImage}
            message={unmetRequirement}
            onBox={setFallbackBox}
          />
        )}
        {runner && (
          <ExperimentStatus
            key={lesson.id}
            isWaitingForModel={isBusy && Boolean(lesson.usesModel)}
            hasResult={result !== undefined}
            errorMessage={runner.errorMessage.value}
            onRetry={() => store.updateSettings({})}
          />
        )}
        {result && <Figure {...result} />}
      </section>
      <div class="lesson-end">
        {exercise && <OutcomeSection exercise={exercise} prediction={prediction} outcome={outcome} />}
        <LessonFooter />
      </div>
    </article>
  );
}
