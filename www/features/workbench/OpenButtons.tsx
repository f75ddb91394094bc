import type { VNode } from "preact";
import { useFileDialog } from "../../ui/components/FileInputs.tsx";
import { Icon } from "../../ui/components/Icon.tsx";
import { t } from "../../ui/i18n/index.ts";

export function OpenButtons({ primary }: { primary?: boolean }): VNode {
  const openFileDialog = useFileDialog();
  return (
    <div class="buttons">
      <button
        type="button"
        class={primary ? "primary" : undefined}
        onClick={() => openFileDialog("directory")}
      >
        <Icon name="folder" /> {t("Open a folder")}
      </button>
      <button type="button" onClick={() => openFileDialog("files")}>
        {t("Choose files")}
      </button>
    </div>
  );
}
