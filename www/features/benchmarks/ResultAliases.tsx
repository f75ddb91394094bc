import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { IconButton } from "../../ui/components/IconButton.tsx";
import { t } from "../../ui/i18n/index.ts";
import { listUnmatchedNames, listUnusedStems } from "./baselines.ts";
import { useBenchmarks } from "./context.ts";
import type { Baseline } from "./records.ts";

/** Each sequence's list has every unused file, so further sequences appear only as these are mapped. */
const MAX_LISTED_SEQUENCES = 3;

/** Lists the aliases of `baseline`, and offers its unused files for the included sequences that have none. */
export function ResultAliases({ baseline }: { baseline: Baseline }): VNode {
  const { records, scores } = useBenchmarks();
  const [benchmark, included] = [records.benchmark.value, records.includedSequences.value];
  const [unusedStems, unmatchedNames] = useMemo(() => {
    const stems = listUnusedStems(baseline, benchmark?.sequences ?? []);
    return [stems, stems.length > 0 ? listUnmatchedNames(baseline, included) : []];
  }, [baseline, benchmark, included]);
  const suggestions = useSignal(new Map<string, string | undefined>());
  useEffect(() => {
    let isCurrent = true;
    scores
      .suggestStems(unmatchedNames, unusedStems)
      // A file can be chosen without a suggestion.
      .catch(() => [])
      .then((stems) => {
        if (isCurrent) suggestions.value = new Map(unmatchedNames.map((name, index) => [name, stems[index]]));
      });
    return () => {
      isCurrent = false;
    };
  }, [unmatchedNames, unusedStems]);
  const countSuggestions = (name: string): number => Number(Boolean(suggestions.value.get(name)));
  return (
    <>
      {baseline.aliases?.map((alias) => {
        const values = { file: `${alias.stem}.txt`, sequence: alias.sequenceName };
        return (
          <div class="result-alias" data-testid="result-alias">
            <p class="hint">{t("{file} is the result for {sequence}.", values)}</p>
            <IconButton
              icon="undo"
              label={t("Stop using {file} for {sequence}", values)}
              onClick={() => records.deleteAlias(baseline, alias)}
            />
          </div>
        );
      })}
      {unmatchedNames
        .toSorted((a, b) => countSuggestions(b) - countSuggestions(a))
        .slice(0, MAX_LISTED_SEQUENCES)
        .map((name) => (
          <AliasSelector
            key={name}
            sequenceName={name}
            stems={unusedStems}
            suggestion={suggestions.value.get(name)}
          />
        ))}
    </>
  );
}

interface SelectorProps {
  sequenceName: string;
  stems: string[];
  suggestion: string | undefined;
}

/** The selection applies only on the button, because the arrow keys change a closed `<select>` at each press. */
function AliasSelector({ sequenceName, stems, suggestion }: SelectorProps): VNode {
  const { records } = useBenchmarks();
  const selection = useSignal<string | undefined>(undefined);
  const stem = [selection.value, suggestion].find((value) => value && stems.includes(value));
  return (
    <div class="result-alias" data-testid="alias-selector">
      <label class="field">
        <span>{t("Result for {sequence}", { sequence: sequenceName })}</span>
        <select
          value={stem ?? ""}
          onChange={({ currentTarget }) => {
            selection.value = currentTarget.value;
          }}
        >
          <option value="" disabled>
            {t("Not chosen")}
          </option>
          {stems.map((value) => (
            <option value={value}>
              {value === suggestion ? t("{file} (suggested)", { file: `${value}.txt` }) : `${value}.txt`}
            </option>
          ))}
        </select>
      </label>
      <button type="button" disabled={!stem} onClick={() => stem && records.addAlias({ sequenceName, stem })}>
        {t("Use this file")}
      </button>
    </div>
  );
}
