export { type Bundle, type BundleName, Bundles, instantiate } from "./bundles.ts";
export { chooseCpu, chooseDevice, type DeviceChoice, type DeviceName, startWithFallback } from "./device.ts";
export { Embeddings } from "./embeddings.ts";
export { Engine, type FrameMask, type StartOptions, type Track, type TrackResult } from "./engine.ts";
export { getErrorDetail, isCrash, isDownloadError, messageOf } from "./errors.ts";
export type { Frame, FrameInput } from "./frame.ts";
export { lend } from "./lend.ts";
export type { LoadOptions } from "./loadOptions.ts";
export { createFrameSearch, loadGrounding, loadModel } from "./model.ts";
export type { OnProgress, Progress, Stage } from "./progress.ts";
export type { Search, SearchOptions } from "./search.ts";
export { startThreads } from "./threads.ts";
export type {
  AmbiguityError,
  BandSelection,
  BandStatistics,
  BandView,
  Challenge,
  Cube,
  Curves,
  Device,
  ErrorDetail,
  Estimate,
  FalseColour,
  Folder,
  FoundObject,
  FrameSearch,
  InspectedEstimate,
  Inspection,
  LlmRequest,
  Mask,
  Mode,
  Model,
  Module,
  PromptPoint,
  Protocol,
  ReadOptions,
  Rect,
  Scene,
  SceneConfig,
  SceneOverrides,
  Sensor,
  SentenceEncoder,
  Sequence,
  SequenceInfo,
  SignatureView,
  Target,
  TemplateView,
  Tracker,
  TrackOptions,
  Warmup,
  Wasm,
} from "./wasm.ts";
export { GROUNDING_PARTS, type PartName, Weights } from "./weights.ts";
export { WorkerEngine, type WorkerTrack } from "./workerEngine.ts";
