import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { AmbiguityError, ReadOptions } from "vlhtrack";
import type { FilesSource } from "../../model/source.ts";
import { isAmbiguity } from "../../services/workers/protocol.ts";
import { useStores } from "../../stores/context.ts";
import { formatDimensions } from "../../ui/format.ts";
import { formatChoiceLabels, formatError } from "../../ui/i18n/errors.ts";
import { type Phrase, t } from "../../ui/i18n/index.ts";
import { Thumbnail } from "./Thumbnail.tsx";

const HEADINGS: Record<AmbiguityError["name"], Phrase> = {
  SensorUnclear: "Which camera recorded these frames?",
  AxesUnclear: "Which axis holds the bands?",
  VariableUnclear: "Which variable holds the frames?",
  StackUnclear: "Are these frames of a video, or bands of one frame?",
};

/** Asks the user for a read option that cannot be inferred from the files, with a preview of each choice. */
export function AmbiguityPrompt({
  ambiguity,
  source,
}: {
  ambiguity: AmbiguityError;
  source: FilesSource;
}): VNode {
  const labels = formatChoiceLabels(ambiguity);
  return (
    <section class="question" data-testid="question" data-question={ambiguity.name}>
      <h2>{t(HEADINGS[ambiguity.name])}</h2>
      <p class="lead">
        {t("The files do not say. Pick the preview that looks right; you can change it later.")}
      </p>
      <ul>
        {ambiguity.choices.map((choice, index) => (
          <li key={choice}>
            <ChoiceCard label={labels[index] ?? choice.label} options={choice.options} source={source} />
          </li>
        ))}
      </ul>
    </section>
  );
}

interface ChoicePreview {
  image?: ImageData;
  /** Called on each render, so that the caption follows the language. */
  getCaption: () => string;
}

function ChoiceCard({
  label,
  options,
  source,
}: {
  label: string;
  options: ReadOptions;
  source: FilesSource;
}): VNode {
  const { engine, workspace } = useStores();
  const preview = useSignal<ChoicePreview | undefined>(undefined);
  useEffect(() => {
    const renderPreview = async (): Promise<ChoicePreview> =>
      (await engine.getViewerWorker()).callWithSource({ ...source, options }, async (api, { info }) => ({
        image: await api.renderFrame(1),
        getCaption: () => formatDimensions(info),
      }));
    renderPreview()
      .catch((error) => ({
        getCaption: () => (isAmbiguity(error) ? t("One more question follows.") : formatError(error)),
      }))
      .then((rendered) => {
        preview.value = rendered;
      });
  }, [source, options]);
  return (
    <button
      type="button"
      class="card"
      data-testid="answer"
      onClick={() => workspace.reopenFiles(source.index, options)}
    >
      <Thumbnail image={preview.value?.image} />
      <strong class="card-title">{label}</strong>
      <span class="hint">{preview.value?.getCaption()}</span>
    </button>
  );
}
