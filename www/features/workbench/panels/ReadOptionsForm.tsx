import type { TargetedEvent, VNode } from "preact";
import type { ReadOptions } from "vlhtrack";
import type { FilesSource } from "../../../model/source.ts";
import { useStores } from "../../../stores/context.ts";
import { type Phrase, t } from "../../../ui/i18n/index.ts";
import { SENSOR_NAMES } from "../../../ui/sensors.ts";
import { listSuggestedPaths } from "./suggestedPaths.ts";

const LIST_FIELDS = ["wavelengths", "band_names"];

function parseField(name: string, text: string): string | number | string[] | number[] {
  if (name === "wavelengths")
    return text
      .split(/[\s,;，；、]+/)
      .filter(Boolean)
      .map(Number);
  // A name may contain spaces. A row pasted from a spreadsheet has tabs.
  if (name === "band_names") return text.split(/[\t,;，；、]/).map((bandName) => bandName.trim());
  return name === "mosaic" ? Number(text) : text;
}

export function ReadOptionsForm({ source: { picked, index, options } }: { source: FilesSource }): VNode {
  const { workspace } = useStores();
  const onSubmit = (event: TargetedEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const entries = [...new FormData(event.currentTarget)]
      .map(([name, value]) => [name, String(value).trim()] as const)
      .filter(([, value]) => value)
      .map(([name, value]) => [name, parseField(name, value)]);
    workspace.reopenFiles(index, Object.fromEntries(entries) as ReadOptions);
  };
  const renderSelect = (name: keyof ReadOptions, label: Phrase, choices: Record<string, string>): VNode => (
    <label class="field">
      <span>{t(label)}</span>
      <select name={name} data-testid={name}>
        <option value="">{t("Auto")}</option>
        {Object.entries(choices).map(([value, text]) => (
          <option value={value} selected={value === options[name]}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
  const renderTextField = (name: keyof ReadOptions, label: Phrase, list?: string): VNode => (
    <label class={list || LIST_FIELDS.includes(name) ? "field wide" : "field"}>
      <span>{t(label)}</span>
      <input
        type="text"
        name={name}
        data-testid={name}
        list={list}
        placeholder={t("Auto")}
        defaultValue={options[name]?.toString()}
        autocomplete="off"
        spellcheck={false}
      />
    </label>
  );
  return (
    <form class="reading" onSubmit={onSubmit}>
      {renderSelect("sensor", "Sensor", SENSOR_NAMES)}
      <label class="field">
        <span>{t("Mosaic size (1: none)")}</span>
        <input
          type="number"
          name="mosaic"
          data-testid="mosaic"
          min={1}
          placeholder={t("Auto")}
          defaultValue={options.mosaic}
        />
      </label>
      {renderTextField("var", "Variable")}
      {renderTextField("axes", "Axes, such as thwb")}
      {renderSelect("stack", "Grey pictures are", {
        frames: t("Frames of a video"),
        bands: t("Bands of a frame"),
      })}
      <p class="hint">{t("t: frames, h: height, w: width, b: bands")}</p>
      {renderTextField("wavelengths", "Wavelengths in nm, one for each band")}
      {renderTextField("band_names", "Band names, separated by commas")}
      {renderTextField("calibration", "Calibration file, among those opened", "picked-paths")}
      {renderTextField("dark", "Dark reference", "picked-paths")}
      {renderTextField("white", "White reference", "picked-paths")}
      <datalist id="picked-paths">
        {listSuggestedPaths(picked.paths).map((path) => (
          <option value={path} />
        ))}
      </datalist>
      <button type="submit" data-testid="read-again">
        {t("Read again")}
      </button>
    </form>
  );
}
