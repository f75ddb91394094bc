/** Reads the edit list of an MP4 or MOV track. Mediabunny applies only the start of its first edit. */

/** A range of Mediabunny's timestamps that is presented, in seconds. The end is exclusive. */
export type Edit = [start: number, end: number];

/** The contents of one ISO base media box. */
interface Box {
  type: string;
  body: Blob;
}

const MAX_HEADER_BYTES = 16;
/** A fragmented file has a box for each fragment, and its `moov` comes before them. */
const MAX_BOX_COUNT = 1000;
const MAX_EDIT_COUNT = 1000;

const readView = async (blob: Blob, length: number): Promise<DataView> =>
  new DataView(await blob.slice(0, length).arrayBuffer());

async function* listBoxes(parent: Blob): AsyncGenerator<Box> {
  for (let [offset, count] = [0, 0]; offset + 8 <= parent.size && count < MAX_BOX_COUNT; count++) {
    const header = await readView(parent.slice(offset), MAX_HEADER_BYTES);
    const isLarge = header.getUint32(0) === 1;
    const size = isLarge ? Number(header.getBigUint64(8)) : header.getUint32(0) || parent.size - offset;
    const type = String.fromCharCode(...new Uint8Array(header.buffer, 4, 4));
    yield { type, body: parent.slice(offset + (isLarge ? 16 : 8), offset + size) };
    offset += size;
  }
}

async function findBox(parent: Blob | undefined, ...path: string[]): Promise<Blob | undefined> {
  if (!parent || path.length === 0) return parent;
  for await (const { type, body } of listBoxes(parent))
    if (type === path[0]) return findBox(body, ...path.slice(1));
  return undefined;
}

/** Returns the field after the two dates of a header box: the timescale of `mvhd` and `mdhd`, or the ID in `tkhd`. */
async function readHeaderField(parent: Blob, ...path: string[]): Promise<number> {
  const view = await readView((await findBox(parent, ...path)) ?? new Blob(), 24);
  return view.getUint32(view.getUint8(0) === 1 ? 20 : 12);
}

function parseEdits(table: DataView, movieTimescale: number, mediaTimescale: number): Edit[] {
  const isLarge = table.getUint8(0) === 1;
  const editCount = table.getUint32(4);
  if (editCount > MAX_EDIT_COUNT)
    throw new Error(`it has ${editCount} edits, and the limit is ${MAX_EDIT_COUNT}.`);
  const edits: Edit[] = [];
  let [delay, origin]: [number, number | undefined] = [0, undefined];
  for (let index = 0; index < editCount; index++) {
    const offset = 8 + index * (isLarge ? 20 : 12);
    const duration =
      (isLarge ? Number(table.getBigUint64(offset)) : table.getUint32(offset)) / movieTimescale;
    const mediaTime = isLarge ? Number(table.getBigInt64(offset + 8)) : table.getInt32(offset + 4);
    if (mediaTime < 0) {
      delay += duration;
      continue;
    }
    origin ??= mediaTime / mediaTimescale - delay;
    const start = mediaTime / mediaTimescale - origin;
    // A fragmented file gives 0 for a duration that was unknown when its header was written.
    edits.push([start, start + (duration || Number.POSITIVE_INFINITY)]);
  }
  return edits;
}

/** Returns the edits of the track with `trackId`, in the order in which they are presented. It may have none. */
export async function readEdits(file: Blob, trackId: number): Promise<Edit[]> {
  const movie = (await findBox(file, "moov")) ?? new Blob();
  for await (const { type, body } of listBoxes(movie)) {
    if (type !== "trak" || (await readHeaderField(body, "tkhd")) !== trackId) continue;
    const table = await findBox(body, "edts", "elst");
    if (!table) break;
    const timescales = [
      await readHeaderField(movie, "mvhd"),
      await readHeaderField(body, "mdia", "mdhd"),
    ] as const;
    return parseEdits(await readView(table, 8 + 20 * MAX_EDIT_COUNT), ...timescales);
  }
  return [];
}
