import type { CSSProperties, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  image: ImageData;
  label: string;
  /** Replaces the colour of the opaque pixels of `image`. */
  tint?: string;
  style?: CSSProperties;
}

export function ImageCanvas({ image, label, tint, style }: Props): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    context.putImageData(image, 0, 0);
    if (!tint) return;
    context.globalCompositeOperation = "source-in";
    context.fillStyle = tint;
    context.fillRect(0, 0, image.width, image.height);
  }, [image, tint]);
  return (
    <canvas
      ref={canvas}
      class={tint ? "mask" : undefined}
      role="img"
      aria-label={label}
      width={image.width}
      height={image.height}
      style={style}
    />
  );
}
