import type { Ref, VNode } from "preact";
import { t } from "../i18n/index.ts";

interface Props {
  text: string;
  onInput: (text: string) => void;
  /** Called on Enter, which never inserts a line break. */
  onSubmit?: () => void;
  inputRef?: Ref<HTMLTextAreaElement>;
}

export function DescriptionField({ text, onInput, onSubmit, inputRef }: Props): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    onSubmit?.();
  };
  return (
    <label class="field">
      <span>{t("Describe the target, in English (optional)")}</span>
      <textarea
        ref={inputRef}
        rows={1}
        data-testid="description"
        placeholder={t("Such as “the white car”")}
        autocomplete="off"
        // Some browsers send spell-checked text to a server.
        spellcheck={false}
        value={text}
        onInput={(event) => onInput(event.currentTarget.value.replace(/[\r\n]+/g, " "))}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}
