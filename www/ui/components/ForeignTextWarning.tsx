import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { SequenceWorker } from "../../services/workers/SequenceWorker.ts";
import type { WorkerClient } from "../../services/workers/WorkerClient.ts";
import { t } from "../i18n/index.ts";
import { Icon } from "./Icon.tsx";

/** The pause in typing after which the language is checked. */
const DEBOUNCE_MS = 200;

interface Props {
  text: string;
  /** Returns a worker that runs no model, so that the check does not wait for one. */
  getWorker: () => Promise<Pick<WorkerClient<SequenceWorker>, "call">>;
}

/** Warns while `text` is probably not in English. */
export function ForeignTextWarning({ text, getWorker }: Props): VNode | null {
  const isForeign = useSignal(false);
  useEffect(() => {
    if (!text.trim()) {
      isForeign.value = false;
      return undefined;
    }
    let isCurrent = true;
    const checkLanguage = async (): Promise<void> => {
      const result = await (await getWorker()).call((api) => api.isProbablyForeign(text));
      if (isCurrent) isForeign.value = result;
    };
    // A worker that fails is reported by the calls that need it.
    const timer = setTimeout(() => checkLanguage().catch(() => undefined), DEBOUNCE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [text, getWorker]);
  if (!isForeign.value) return null;
  return (
    <p class="warning" role="alert" data-testid="foreign-text">
      <Icon name="warning" />{" "}
      <span>
        {t("This does not look like English. The models know only English, so its effect is arbitrary.")}
      </span>
    </p>
  );
}
