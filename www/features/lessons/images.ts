const MAX_THUMBNAIL_WIDTH = 256;

export function createImage(rgba: Uint8Array, width: number, height: number): ImageData {
  return new ImageData(new Uint8ClampedArray(rgba), width, height);
}

export function createSquareImage(rgba: Uint8Array): ImageData {
  const side = Math.sqrt(rgba.length / 4);
  return createImage(rgba, side, side);
}

/** Subsamples `image` by an integer stride, so that dozens of thumbnails of a large frame use little memory. */
export function createThumbnail(image: ImageData): ImageData {
  const stride = Math.ceil(image.width / MAX_THUMBNAIL_WIDTH);
  const thumbnail = new ImageData(Math.ceil(image.width / stride), Math.ceil(image.height / stride));
  const [input, output] = [new Uint32Array(image.data.buffer), new Uint32Array(thumbnail.data.buffer)];
  for (let index = 0; index < output.length; index++) {
    const [x, y] = [index % thumbnail.width, Math.floor(index / thumbnail.width)];
    output[index] = input[stride * (y * image.width + x)] ?? 0;
  }
  return thumbnail;
}
