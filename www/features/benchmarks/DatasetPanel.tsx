import type { VNode } from "preact";
import type { PickedFiles } from "../../model/source.ts";
import { Icon } from "../../ui/components/Icon.tsx";
import { Panel } from "../../ui/components/Panel.tsx";
import { t } from "../../ui/i18n/index.ts";
import { BenchmarkFilePicker } from "./BenchmarkFilePicker.tsx";
import { useBenchmarks } from "./context.ts";
import { ForeignDescriptions } from "./ForeignDescriptions.tsx";
import type { Benchmark } from "./records.ts";

export function DatasetPanel({ benchmark }: { benchmark: Benchmark }): VNode {
  const { records, dataset, queue } = useBenchmarks();
  const { descriptions } = records.settings.value;
  const included = records.includedSequences.value;
  const openFiles = (files: PickedFiles): Promise<void> => dataset.openFiles(files);
  return (
    <Panel title={t("Sequences")}>
      <p>
        <strong>{benchmark.folder}</strong>
        <br />
        <span class="hint">
          {t("Sequences: {count} of {all}. Frames: {frames}.", {
            count: included.length,
            all: benchmark.sequences.length,
            frames: included.reduce((sum, sequence) => sum + sequence.frames, 0),
          })}
        </span>
      </p>
      <fieldset disabled={Boolean(queue.active.value || dataset.scanProgress.value)}>
        <div class="buttons">
          <BenchmarkFilePicker kind="directory" testId="benchmark-folder" onPicked={openFiles}>
            <Icon name="folder" /> {t("Open a folder")}
          </BenchmarkFilePicker>
          <BenchmarkFilePicker kind="files" testId="benchmark-files" onPicked={openFiles}>
            {t("Choose files")}
          </BenchmarkFilePicker>
        </div>
        <FallbackSelector benchmark={benchmark} />
        {benchmark.isGroundTruthOnly ? (
          <p class="hint">{t("Ground truth only. To track, open the sequences with their frames.")}</p>
        ) : (
          <DescriptionsPicker />
        )}
      </fieldset>
      {descriptions && !benchmark.isGroundTruthOnly && <ForeignDescriptions file={descriptions} />}
    </Panel>
  );
}

function DescriptionsPicker(): VNode {
  const { records, dataset } = useBenchmarks();
  const { descriptions } = records.settings.value;
  return (
    <p class="hint">
      {descriptions
        ? t("Descriptions: {name}.", { name: descriptions.name })
        : t("Descriptions: measured from each target.")}{" "}
      <BenchmarkFilePicker
        kind="file"
        testId="benchmark-descriptions"
        class="link"
        onPicked={({ files }) => dataset.openDescriptions(files[0] as File)}
      >
        {t("Open a descriptions file")}
      </BenchmarkFilePicker>
      {descriptions && (
        <button type="button" class="link" onClick={() => records.updateSettings({ descriptions: null })}>
          {t("Use the measured ones")}
        </button>
      )}
    </p>
  );
}

/** Selects the read options for all ambiguous sequences, from the choices of the first. */
function FallbackSelector({ benchmark }: { benchmark: Benchmark }): VNode | null {
  const { records, dataset, runAction } = useBenchmarks();
  const choices = benchmark.sequences.find((sequence) => sequence.choices.length > 0)?.choices;
  const files = dataset.files.value;
  if (!choices || !files) return null;
  const selectedJson = JSON.stringify(records.settings.value.fallback);
  return (
    <label class="field">
      <span>{t("Where the files do not say, read them as")}</span>
      <select
        data-testid="benchmark-fallback"
        value={choices.findIndex(({ options }) => JSON.stringify(options) === selectedJson)}
        onChange={({ currentTarget }) => {
          records.updateSettings({ fallback: choices[Number(currentTarget.value)]?.options ?? null });
          runAction(() => dataset.openFiles(files));
        }}
      >
        <option value={-1}>{t("Not chosen")}</option>
        {choices.map(({ label }, index) => (
          <option value={index}>{label}</option>
        ))}
      </select>
    </label>
  );
}
