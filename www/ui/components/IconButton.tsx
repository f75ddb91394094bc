import type { VNode } from "preact";
import { Icon, type IconName } from "./Icon.tsx";

interface Props {
  icon: IconName;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  pressed?: boolean;
  testId?: string;
}

export function IconButton({ icon, label, onClick, disabled, pressed, testId }: Props): VNode {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      // The `disabled` attribute would remove keyboard focus from the button.
      aria-disabled={disabled}
      aria-pressed={pressed}
      data-testid={testId}
      onClick={() => disabled || onClick()}
    >
      <Icon name={icon} />
    </button>
  );
}
