const PNG_WIDTH = 1600;

/** Renders `svg` as a PNG that is `PNG_WIDTH` pixels wide. An SVG in an image runs no script and loads nothing. */
export async function rasteriseSvg(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_WIDTH, Math.floor((PNG_WIDTH * image.height) / image.width));
  canvas.getContext("2d")?.drawImage(image, 0, 0, PNG_WIDTH, (PNG_WIDTH * image.height) / image.width);
  return canvas.convertToBlob({ type: "image/png" });
}
