import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useStores } from "../../stores/context.ts";
import type { ReplacedBoxFile } from "../../stores/resultExports.ts";
import { ignoreRepeatClicks } from "../../ui/clicks.ts";
import { language, t } from "../../ui/i18n/index.ts";

const formatTime = ({ replacedAt }: ReplacedBoxFile): string => replacedAt.toLocaleTimeString(language.value);

/** One bar for all the replaced results that wait to be exported or discarded. It shows the latest at first. */
export function ReplacedResults(): VNode | null {
  const { resultExports } = useStores();
  const files = resultExports.replaced.value;
  const selected = useSignal<ReplacedBoxFile | undefined>(undefined);
  const file = files.find((other) => other === selected.value) ?? files.at(-1);
  if (!file) return null;
  return (
    <div class="notice" data-testid="set-aside">
      <p>
        {t("Keep the earlier boxes of {name}?", { name: file.name })}{" "}
        <span class="hint">
          {t("{frames} frames, not exported, put aside at {time}", {
            frames: file.results.counts.boxCount,
            time: formatTime(file),
          })}
        </span>
      </p>
      {files.length > 1 && (
        <select
          aria-label={t("Earlier boxes")}
          value={files.indexOf(file)}
          onChange={({ currentTarget }) => {
            selected.value = files[Number(currentTarget.value)];
          }}
        >
          {files.map((other, index) => (
            <option
              value={index}
            >{`${index + 1}/${files.length} · ${other.name} · ${formatTime(other)}`}</option>
          ))}
        </select>
      )}
      <div class="buttons">
        <button type="button" onClick={ignoreRepeatClicks(() => resultExports.exportBoxes(file))}>
          {t("Export")}
        </button>
        <button type="button" onClick={ignoreRepeatClicks(() => resultExports.discardReplaced(file))}>
          {t("Discard")}
        </button>
      </div>
    </div>
  );
}
