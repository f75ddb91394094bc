// Runs network frames in onnxruntime-web.

const STATE_NAMES = ["template", "recent0", "h0", "recent1", "h1"];

const countElements = (shape) => shape.reduce((a, b) => a * b);

/** `inputs` holds the graph's constant inputs by name. */
export async function createPeerEngine(
  siteUrl,
  { device, model, threadCount = 1, usesGraphCapture = false, inputs },
) {
  const provider = device === "webgpu" ? "webgpu" : "wasm";
  if (model === "f16" && !(await navigator.gpu.requestAdapter()).features.has("shader-f16"))
    throw new Error("the adapter lacks shader-f16");
  // Of the two WebGPU builds, only this one can replay a captured graph on buffers that the caller owns.
  const build = usesGraphCapture ? "all" : provider;
  const ort = await import(new URL(`bench/ort/ort.${build}.min.mjs`, siteUrl));
  ort.env.wasm.numThreads = threadCount;
  const session = await ort.InferenceSession.create(new URL(`bench/peer/${model}.onnx`, siteUrl).href, {
    executionProviders: [provider],
    logSeverityLevel: 3,
    enableGraphCapture: usesGraphCapture,
  });
  const getInitialValues = ({ name, shape }) =>
    new Float32Array(inputs[name === "template" ? "first" : name] ?? countElements(shape));
  return (provider === "webgpu" ? createGpuEngine : createCpuEngine)(ort, session, getInitialValues);
}

function createCpuEngine(ort, session, getInitialValues) {
  const feeds = Object.fromEntries(
    session.inputMetadata.map((input) => [input.name, new ort.Tensor(getInitialValues(input), input.shape)]),
  );
  return {
    async runFrame() {
      const outputs = await session.run(feeds);
      for (const name of STATE_NAMES) feeds[name] = outputs[`next_${name}`];
      return outputs.answer.data;
    },
    readTemplate: () => feeds.template.data,
  };
}

/** Graph capture needs every input and output in a fixed GPU buffer. */
async function createGpuEngine(ort, session, getInitialValues) {
  const device = await ort.env.webgpu.device;
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const createTensors = (metadata) =>
    Object.fromEntries(
      metadata.map(({ name, shape }) => {
        const size = 16 * Math.ceil(countElements(shape) / 4);
        const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
        return [name, ort.Tensor.fromGpuBuffer(buffer, { dataType: "float32", dims: shape })];
      }),
    );
  const [feeds, outputs] = [session.inputMetadata, session.outputMetadata].map(createTensors);
  const initialValues = new Map(session.inputMetadata.map((input) => [input.name, getInitialValues(input)]));
  const writeInput = (name) => device.queue.writeBuffer(feeds[name].gpuBuffer, 0, initialValues.get(name));
  initialValues.keys().forEach(writeInput);
  const staging = device.createBuffer({ size: 1 << 16, usage: MAP_READ | COPY_DST });
  const readTensor = async ({ gpuBuffer, size }, encoder = device.createCommandEncoder()) => {
    encoder.copyBufferToBuffer(gpuBuffer, 0, staging, 0, gpuBuffer.size);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    const values = new Float32Array(staging.getMappedRange()).slice(0, size);
    staging.unmap();
    return values;
  };
  return {
    async runFrame() {
      ["picture", "spectral"].forEach(writeInput);
      await session.run(feeds, outputs);
      const encoder = device.createCommandEncoder();
      for (const name of STATE_NAMES) {
        const { gpuBuffer } = feeds[name];
        encoder.copyBufferToBuffer(outputs[`next_${name}`].gpuBuffer, 0, gpuBuffer, 0, gpuBuffer.size);
      }
      return readTensor(outputs.answer, encoder);
    },
    readTemplate: () => readTensor(feeds.template),
  };
}
