import type { VNode } from "preact";
import { useSequence, useStores } from "../../../stores/context.ts";
import { t } from "../../../ui/i18n/index.ts";

export function Timings(): VNode {
  const { activity } = useStores();
  const { timings } = useSequence();
  return (
    <>
      <TimingTable caption={t("A frame (median)")} rows={timings.stageMedians.value} />
      <TimingTable caption={t("Start-up")} rows={Object.entries(activity.startupMs.value)} />
    </>
  );
}

function TimingTable({ caption, rows }: { caption: string; rows: [string, number][] }): VNode {
  return (
    <table class="timings">
      <caption>{caption}</caption>
      <tbody>
        {rows.map(([stage, ms]) => (
          <tr>
            <th scope="row">{stage}</th>
            <td>{ms.toFixed(1)} ms</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
