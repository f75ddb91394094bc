import type { VNode } from "preact";
import { Icon } from "../../../ui/components/Icon.tsx";
import { t } from "../../../ui/i18n/index.ts";
import type { Exercise, Outcome } from "../course/lesson.ts";
import type { Topic } from "../experiments/index.ts";

interface Props {
  exercise: Pick<Exercise<Topic>, "question" | "answers" | "takeaway">;
  /** Index into `exercise.answers`, or its length for "No idea". */
  prediction: number | undefined;
}

export function PredictionSection(
  props: Props & { answerIndex: number | undefined; onPredict: (prediction: number) => void },
): VNode {
  const { exercise, prediction, answerIndex, onPredict } = props;
  return (
    <section class="lesson-step">
      <h3>{t("Predict")}</h3>
      <p id="lesson-question">{t(exercise.question)}</p>
      <fieldset class="lesson-answers" aria-labelledby="lesson-question">
        {[...exercise.answers, "No idea" as const].map((label, index) => {
          const isCorrect = prediction !== undefined && index === answerIndex;
          return (
            <label key={label} data-correct={isCorrect}>
              <input
                type="radio"
                name="guess"
                checked={prediction === index}
                onChange={() => onPredict(index)}
              />
              {t(label)}
              {isCorrect && <Icon name="check" />}
            </label>
          );
        })}
      </fieldset>
    </section>
  );
}

export function OutcomeSection({
  exercise,
  prediction,
  outcome,
}: Props & { outcome: Outcome | undefined }): VNode {
  const answer = outcome?.answerIndex === undefined ? undefined : exercise.answers[outcome.answerIndex];
  const isShown = prediction !== undefined && outcome !== undefined;
  return (
    <section class="lesson-step lesson-outcome" data-shown={isShown}>
      <h3>{t("Result")}</h3>
      <div aria-live="polite">
        {isShown ? (
          <div data-testid="lesson-result" data-answer={outcome.answerIndex}>
            {answer && (
              <p class="lesson-conclusion">
                {prediction === outcome.answerIndex
                  ? t("{answer}, as you predicted.", { answer: t(answer) })
                  : t("{answer}.", { answer: t(answer) })}
              </p>
            )}
            {outcome.messages.map(([phrase, values]) => (
              <p key={phrase}>{t(phrase, values)}</p>
            ))}
            <p class="lesson-takeaway">{t(exercise.takeaway)}</p>
          </div>
        ) : (
          <p class="hint">{prediction === undefined ? t("Make your prediction first.") : t("Now try it.")}</p>
        )}
      </div>
    </section>
  );
}
