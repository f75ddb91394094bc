import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { IconButton } from "../components/IconButton.tsx";
import { t } from "../i18n/index.ts";
import type { Size } from "./geometry.ts";
import { type FrameActions, useGestures } from "./gestures.ts";
import { ImageCanvas } from "./ImageCanvas.tsx";
import { FrameSizeContext, Outline } from "./layers.tsx";
import { FIT_ZOOM, type Zoom, zoomBy } from "./zoom.ts";

interface Props extends FrameActions {
  image: ImageData;
  label: string;
  /** The size in cube pixels, if it differs from that of `image`. */
  size?: Size;
  /** The number of the frame shown. */
  frame?: number;
  /** True while `image` is stale: the image that `label` describes is being rendered. */
  busy?: boolean;
  /** Lets the caller control the zoom, or share it between views. */
  zoom?: Signal<Zoom>;
  /** An instruction shown over the image. */
  prompt?: string;
  hideZoomButtons?: boolean;
  testId?: string;
  /** Layers, such as `Outline`, `MaskLayer` and `Trail`. */
  children?: ComponentChildren;
}

/** Shows an image with overlay layers, and handles zooming, panning, clicking and drawing boxes. */
export function FrameView(props: Props): VNode {
  const { image, label, size = image, onPress, onBox, onPoint, onHover } = props;
  const localZoom = useSignal(FIT_ZOOM);
  const zoom = props.zoom ?? localZoom;
  const { scale, x, y } = zoom.value;
  const panToolSelected = useSignal(false);
  const panning = panToolSelected.value && scale > 1;
  const frameElement = useRef<HTMLDivElement>(null);
  const { draft, handlers } = useGestures(
    frameElement,
    size,
    zoom,
    panning ? { onHover } : { onPress, onBox, onPoint, onHover },
  );
  const tool = onBox && !panning ? "draw" : scale > 1 ? "pan" : "none";
  const createZoomHandler = (next: Zoom) => (): void => {
    zoom.value = next;
  };
  return (
    <div class="stage" style={{ "--aspect": size.width / size.height }}>
      <div class="surface" data-tool={tool} {...handlers}>
        <div
          ref={frameElement}
          class="frame"
          aria-busy={props.busy}
          data-testid={props.testId}
          data-frame={props.frame}
          data-zoomed={scale > 1}
          style={{ "--scale": scale, translate: `${-100 * x}% ${-100 * y}%` }}
        >
          <ImageCanvas image={image} label={label} />
          <FrameSizeContext.Provider value={size}>
            {props.children}
            {draft && <Outline box={draft} kind="draft" />}
          </FrameSizeContext.Provider>
        </div>
      </div>
      {props.prompt && !draft && <p class="prompt">{props.prompt}</p>}
      {!props.hideZoomButtons && (
        <div class="zoom-buttons">
          {scale > 1 && onBox && (
            <IconButton
              icon="move"
              label={t("Drag to pan")}
              pressed={panToolSelected.value}
              onClick={() => {
                panToolSelected.value = !panToolSelected.value;
              }}
            />
          )}
          <IconButton
            icon="fit"
            label={t("Fit the frame")}
            disabled={scale === 1}
            onClick={createZoomHandler(FIT_ZOOM)}
          />
          <IconButton
            icon="minus"
            label={t("Zoom out")}
            disabled={scale === 1}
            onClick={createZoomHandler(zoomBy(zoom.value, 1 / 1.5))}
          />
          <IconButton icon="plus" label={t("Zoom in")} onClick={createZoomHandler(zoomBy(zoom.value, 1.5))} />
        </div>
      )}
    </div>
  );
}
