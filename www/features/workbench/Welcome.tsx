import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { useStores } from "../../stores/context.ts";
import { DEMO_SCENES, type DemoScene } from "../../stores/demoScenes.ts";
import { DescriptionField } from "../../ui/components/DescriptionField.tsx";
import { useFileDialog } from "../../ui/components/FileInputs.tsx";
import { Icon } from "../../ui/components/Icon.tsx";
import { t } from "../../ui/i18n/index.ts";
import { formatSensorName } from "../../ui/sensors.ts";
import { OpenButtons } from "./OpenButtons.tsx";
import { Thumbnail } from "./Thumbnail.tsx";

const LOGO_BAR_HEIGHTS = [22, 30, 44, 62, 80, 92, 84, 66, 50, 42, 48, 64, 86, 100, 78, 46];

export function Welcome(): VNode {
  const { demoScenes, workspace, router } = useStores();
  const openFileDialog = useFileDialog();
  useEffect(() => void demoScenes.renderThumbnails(), [demoScenes]);
  return (
    <div class="welcome">
      <section class="pitch">
        <div class="spectrum" aria-hidden="true">
          {LOGO_BAR_HEIGHTS.map((height, band) => (
            <span style={{ height: `${height}%`, "--band": band }} />
          ))}
        </div>
        <h2>{t("Track an object through hyperspectral video")}</h2>
        <p class="lead">
          {t(
            "Mark a target and watch it being followed by its shape, its spectrum and your words. The tracker runs in this tab: nothing is installed and nothing is uploaded.",
          )}
        </p>
      </section>
      <section class="drop-here">
        <h3>{t("Drop your files here")}</h3>
        <p class="hint">
          {t("HOT mosaics, ENVI, TIFF, MAT, NumPy, a ZIP, ordinary frames or a video: one sequence or many.")}
        </p>
        <OpenButtons primary />
        <p class="hint">
          {t("Your browser may call opening a folder an “upload”. The files are only read here.")}{" "}
          <button type="button" class="link" onClick={() => openFileDialog("project")}>
            {t("Open a project file")}
          </button>
          <button type="button" class="link" data-testid="use-camera" onClick={() => router.navigate("live")}>
            {t("Track from a camera")}
          </button>
        </p>
        <div class="draft-description">
          <DescriptionField
            text={workspace.draftDescription.value}
            onInput={(text) => {
              workspace.draftDescription.value = text;
            }}
          />
          <button type="button" data-testid="track" title={t("Open a sequence to begin.")} disabled>
            <Icon name="play" /> {t("Track")}
          </button>
        </div>
      </section>
      <section class="scenes">
        <h3>{t("Or track a simulated scene")}</h3>
        <ul>
          {DEMO_SCENES.map((scene, index) => (
            <li>
              <SceneCard
                scene={scene}
                testId={index === 0 ? "demo" : `demo-${scene.text ? "words" : scene.source.config.challenge}`}
              />
            </li>
          ))}
        </ul>
      </section>
    </div>
  );
}

function SceneCard({ scene, testId }: { scene: DemoScene; testId: string }): VNode {
  const { demoScenes } = useStores();
  return (
    <button type="button" class="card" data-testid={testId} onClick={() => demoScenes.runScene(scene)}>
      <Thumbnail {...demoScenes.thumbnails.value.get(scene)} />
      <span class="card-title">
        <Icon name="play" /> <strong>{t(scene.title)}</strong>
        <span class="badge">{formatSensorName(String(scene.source.config.camera))}</span>
      </span>
      <span class="hint">{t(scene.summary)}</span>
    </button>
  );
}
