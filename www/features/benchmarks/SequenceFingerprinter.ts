import { lend } from "vlhtrack";
import type { PickedFiles } from "../../model/source.ts";
import { fingerprintValue, hashWords } from "../../services/storage/fingerprint.ts";
import type { FrameSource } from "../../services/workers/frameSource.ts";

/**
 * Distinguishes the sequences among picked files from each other, and from earlier versions of their files.
 * Stored results are keyed by the fingerprint, so changing it would make every sequence appear untracked.
 */
export class SequenceFingerprinter {
  readonly #filesByPath: Map<string, File | undefined>;

  constructor({ paths, files }: PickedFiles) {
    this.#filesByPath = new Map(paths.map((path, index) => [path, files[index]]));
  }

  /** Hashes the initial box, the values of frame 1, and the name, size and date of each frame file. */
  async computeFingerprint(frameSource: FrameSource): Promise<string> {
    const { info, groundTruth } = frameSource.metadata;
    const files = new Set(frameSource.listFiles().map((path) => this.#findContainingFile(path)));
    const fileStats = [...files].map((file) => [file?.name, file?.size, file?.lastModified]);
    const firstFrameHash = await lend(await frameSource.readCube(1), (cube) =>
      hashWords(new Uint32Array(cube.values().buffer)),
    );
    return fingerprintValue([info.name, info.frames, info.sensor, groundTruth[0], firstFrameHash, fileStats]);
  }

  /** Returns the picked file at `path`, or the ZIP that contains `path`. */
  #findContainingFile(path: string): File | undefined {
    const separatorIndex = path.lastIndexOf("/");
    return (
      this.#filesByPath.get(path) ??
      (separatorIndex < 0 ? undefined : this.#findContainingFile(path.slice(0, separatorIndex)))
    );
  }
}
