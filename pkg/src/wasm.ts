// wasm-bindgen's declarations refer to Symbol.dispose, which the consumer's `lib` setting may not include.
/// <reference lib="esnext.disposable" preserve="true" />

// All bundles have the same declarations. This one is built first.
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
} from "../wasm/cpu-relaxed/vlhtrack.js";

/** The classes and functions of an instantiated bundle. */
export type Wasm = typeof import("../wasm/cpu-relaxed/vlhtrack.js");
