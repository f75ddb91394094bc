import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { useStores } from "../../stores/context.ts";
import { ignoreRepeatClicks } from "../../ui/clicks.ts";
import { ImageCanvas } from "../../ui/frame/ImageCanvas.tsx";
import { t } from "../../ui/i18n/index.ts";
import { LlmSession, type LlmSessionOptions } from "./LlmSession.ts";
import { isLoopback } from "./sendRequest.ts";
import type { VisionWorker } from "./VisionWorker.ts";

interface Props extends Omit<LlmSessionOptions, "startWorker"> {
  /** `description` is defined if the user accepted it. */
  onClose: (description?: string) => void;
}

const focusButton = (button: HTMLButtonElement | null): void => button?.focus();

export function LlmDialog({ settings, source, keyframe, onClose }: Props): VNode {
  const { engine } = useStores();
  const dialog = useRef<HTMLDialogElement>(null);
  const session = useMemo(() => {
    const startWorker = () => engine.startSequenceWorker<VisionWorker>("vision");
    return new LlmSession({ settings, source, keyframe, startWorker });
  }, [engine, settings, source, keyframe]);
  useEffect(() => {
    dialog.current?.showModal();
    return () => session.dispose();
  }, [session]);
  const [request, pendingRequest, description] = [
    session.request.value,
    session.pendingRequest.value,
    session.description.value,
  ];

  const renderField = (label: string, text: Signal<string>, testId: string, placeholder: string): VNode => (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        // A password field would make the browser offer to store the API key.
        class={text === session.apiKey ? "secret" : undefined}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        readOnly={Boolean(pendingRequest)}
        {...{ placeholder, value: text.value, "data-testid": testId }}
        onInput={({ currentTarget }) => {
          text.value = currentTarget.value;
        }}
      />
    </label>
  );

  return (
    <dialog
      ref={dialog}
      class="llm"
      aria-labelledby="llm-title"
      onClose={({ currentTarget }) => onClose(currentTarget.returnValue || undefined)}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <h3 id="llm-title">{t("Ask a vision LLM")}</h3>
      <p class="hint">
        {t(
          "Any server with OpenAI's chat interface will do, such as Ollama or llama.cpp. Nothing is sent until you press Send.",
        )}
      </p>
      <div class="llm-request">
        <figure data-testid="llm-crop">
          <div>
            {session.crop.value && (
              <ImageCanvas image={session.crop.value} label={t("The crop that would be sent")} />
            )}
          </div>
          <figcaption class="hint">{t("The crop that would be sent")}</figcaption>
        </figure>
        <fieldset>
          {renderField(t("Server address"), settings.serverAddress, "llm-address", "http://localhost:11434")}
          {renderField(t("Model name"), settings.modelName, "llm-model", t("as the server knows it"))}
          {renderField(t("Key, if the server needs one"), session.apiKey, "llm-key", t("never stored"))}
        </fieldset>
      </div>
      {request && <RequestPreview {...request} />}
      {session.errorMessage.value && (
        <p class="warning" role="alert" data-testid="llm-failure">
          {session.errorMessage.value}
        </p>
      )}
      <div role="status">
        {pendingRequest && <span class="hint">{t("Waiting for the answer…")}</span>}
        {description && <blockquote data-testid="llm-sentence">{description}</blockquote>}
      </div>
      <div class="llm-buttons">
        <button type="button" onClick={() => dialog.current?.close("")}>
          {t("Close")}
        </button>
        <button
          type="button"
          class={description || pendingRequest ? undefined : "primary"}
          data-testid="llm-send"
          aria-disabled={!request}
          onClick={ignoreRepeatClicks(() => (pendingRequest ? pendingRequest.abort() : session.send()))}
        >
          {pendingRequest ? t("Stop waiting") : t("Send the crop")}
        </button>
        {description && (
          <button
            type="button"
            class="primary"
            data-testid="llm-use"
            ref={focusButton}
            onClick={() => dialog.current?.close(description)}
          >
            {t("Use this description")}
          </button>
        )}
      </div>
    </dialog>
  );
}

function RequestPreview({ url, body }: { url: URL; body: string }): VNode {
  return (
    <>
      <p>
        {t("It goes to")} <code data-testid="llm-url">{url.href}</code>
      </p>
      {!isLoopback(url) && (
        <p class="warning" data-testid="llm-leaves">
          {url.protocol === "https:"
            ? t("That is another machine: the crop will leave this device.")
            : t("That is another machine: the crop and any key will leave this device, unencrypted.")}
        </p>
      )}
      <details>
        <summary>{t("The whole request")}</summary>
        <textarea readOnly rows={5} aria-label={t("The whole request")} data-testid="llm-body" value={body} />
        <p class="hint">
          {t(
            "If the server rejects max_tokens or temperature, the same crop is sent to it again with those changed.",
          )}
        </p>
      </details>
    </>
  );
}
