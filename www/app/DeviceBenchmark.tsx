import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useStores } from "../stores/context.ts";
import { t } from "../ui/i18n/index.ts";

export function DeviceBenchmark(): VNode {
  const { deviceBenchmark, workspace } = useStores();
  const copiedText = useSignal<string | undefined>(undefined);
  const report = deviceBenchmark.report.value;
  const copyReport = async (text: string): Promise<void> => {
    await navigator.clipboard.writeText(text);
    copiedText.value = text;
  };
  return (
    <>
      <button
        type="button"
        data-testid="benchmark"
        disabled={workspace.busy.value}
        aria-disabled={deviceBenchmark.running.value}
        onClick={() => deviceBenchmark.run()}
      >
        {deviceBenchmark.running.value ? t("Timing the network…") : t("Benchmark this device")}
      </button>
      {report && (
        <p class="hint report" aria-live="polite" data-testid="benchmark-report">
          {report}
        </p>
      )}
      {report && isSecureContext && (
        <button type="button" onClick={() => copyReport(report)}>
          {copiedText.value === report ? t("Copied") : t("Copy the result")}
        </button>
      )}
    </>
  );
}
