// The Chinese messages for crates/core/src/error. Each table is typed from the generated bindings, so a code that has
// no message fails the type check.
import type { ErrorDetail } from "vlhtrack";
import { SENSOR_NAMES } from "../../sensors.ts";

type Data<Kind extends ErrorDetail["kind"]> = Extract<ErrorDetail, { kind: Kind }>["data"];
type FileError = Data<"file">["cause"];
type Variant<Code extends FileError["code"]> = Extract<FileError, { code: Code }>;
type Ambiguity = Data<"ambiguous">;
type ChoiceLabel = Ambiguity["choices"][number]["label"];
type Shape = Variant<"notGreyscale">["shape"];
type Variable = Variant<"variableNotFound">["variables"][number];

/** A formatter for each `code` of the union `Cause`. */
type Messages<Cause extends { code: string }> = {
  [Code in Cause["code"]]: (cause: Extract<Cause, { code: Code }>) => string;
};

function formatByCode<Cause extends { code: string }>(messages: Messages<Cause>, cause: Cause): string {
  // TypeScript cannot correlate the formatter's parameter with `cause.code`.
  const format = messages[cause.code as Cause["code"]] as (cause: Cause) => string;
  return format(cause);
}

const formatDimensions = (dimensions: readonly number[]) => dimensions.join("×");
const formatShape = ({ width, height, bands }: Shape) => formatDimensions([width, height, bands]);
const formatVariable = ({ name, dimensions }: Variable) => `${name}（${formatDimensions(dimensions)}）`;
const formatVariables = (variables: readonly Variable[]) => variables.map(formatVariable).join("、") || "无";

const FORMATS: Record<Variant<"wrongFormat">["format"], string> = {
  image: "PNG、JPEG 或 BMP 文件",
  tiff: "TIFF 文件",
  envi: "ENVI 头文件",
  hdf5: "HDF5 文件",
  npy: "NPY 文件",
  zip: "ZIP 文件",
  gzip: "gzip 文件",
  xml: "XML 文件",
  calibration: "imec 标定文件",
};

const LIMITS: Record<Variant<"limitExceeded">["limit"], string> = {
  bands: "波段数",
  frames: "帧数",
  zipEntries: "ZIP 中的文件数",
  textBytes: "文本文件的字节数",
  jpegBytes: "JPEG 文件的字节数",
};

const SHAPE_REFERENCES: Record<Variant<"shapeMismatch">["reference"], string> = {
  firstFrame: "第一帧",
  firstBand: "第一个波段",
};

const UNSUPPORTED_INPUTS: Messages<Variant<"unsupported">["input"]> = {
  cubert: () => "Cubert 格式需要其 SDK：请在 Cuvis 中把各帧导出为 ENVI 或多通道 TIFF",
  video: () => "视频文件只能在页面中单独打开。否则请先提取各帧，例如使用 `ffmpeg -i VIDEO %04d.png`",
  archive: () => "只支持 ZIP 格式的压缩包：请先解压",
  zipEncryption: () => "文件有密码保护：请先解压该 ZIP",
  zipCompression: () => "文件使用了 Deflate 以外的压缩方法：请先解压该 ZIP",
  zipNesting: ({ maxDepth }) => `ZIP 嵌套超过 ${maxDepth} 层：请先解压最外层`,
  esriHeader: () => "这是 ESRI 头文件，不是 ENVI 头文件：请先转换，例如使用 `gdal_translate -of ENVI`",
  binaryHeader: () => "这是二进制文件，不是 ENVI 头文件",
  matVersion: () => "文件不是 5 至 7.3 版的 MAT 文件，或已被截断：请用 -v7 重新保存",
  npyDataType: () => "数组存放的不是普通实数，而是复数、对象、文本或记录",
  tiffFeature: ({ message }) => `该 TIFF 使用了不支持的特性（${message}）`,
  tiffSampleType: ({ bits }) => `该 TIFF 的样本为 ${bits} 位或为复数：请保存为 8、16、32 或 64 位`,
  tiffColourSpace: () => "该 TIFF 的色彩空间是 YCbCr 或 Lab：请保存为 RGB",
  tiffOverviews: () => "该 TIFF 只包含缩略图或掩膜",
};

const LINE_ERRORS: Messages<Variant<"invalidLine">["cause"]> = {
  blank: () => "该行为空：请删除它；若目标不在该帧中，请写 0,0,0,0",
  invalidBox: ({ text }) => `“${text}”不是 x, y, w, h 四个数`,
  columnOrder: () => "各列必须是一个角点和尺寸、中心和尺寸，或两个角点",
  unclosedList: () => "列表没有闭合，头文件可能已被截断",
  conflictingValue: ({ key, otherLine }) => `第 ${otherLine} 行为 ${key} 给出了不同的值`,
  invalidValue: ({ key, value }) => `${key} = ${value} 无效或不受支持`,
  missingSentence: ({ sequence }) => `${sequence} 没有描述`,
  conflictingSentence: ({ sequence }) => `${sequence} 已有另一条描述`,
  unclosedQuote: () => "引号没有闭合；每条描述须写在一行内",
};

const CALIBRATION_ERRORS: Messages<Variant<"calibration">["cause"]> = {
  invalidNumber: ({ element }) => `<${element}> 中有不是数字的值`,
  notSquareMosaic: () => "标定文件描述的传感器不是正方形马赛克",
  areaOutsideSensor: () => "标定文件中的滤光片区域超出了传感器范围",
  invalidBands: ({ pixelCount }) => `标定文件中的波段与含 ${pixelCount} 个像元的马赛克单元不符`,
  invalidBandIndices: ({ pixelCount }) => `标定文件没有为单元的 ${pixelCount} 个像元各给出一个波段`,
  periodMismatch: ({ period, requested }) => `标定文件适用的马赛克周期是 ${period}，不是 ${requested}`,
  sizeMismatch: ({ frameSize, sensorSize, areaSize }) =>
    `帧的尺寸为 ${formatDimensions(frameSize)}，但标定文件适用于 ${formatDimensions(sensorSize)} 的传感器，其滤光片区域为 ${formatDimensions(areaSize)}`,
};

const FILE_ERRORS: Messages<FileError> = {
  missing: () => "文件不存在",
  changed: () => "文件不存在，或在打开后已被修改",
  empty: () => "文件为空",
  truncated: () => "文件已被截断",
  io: ({ message }) => `无法读取文件（${message}）`,
  write: ({ message }) => `无法写入文件（${message}）`,

  wrongFormat: ({ format }) => `这不是 ${FORMATS[format]}，或文件已被截断`,
  corrupt: ({ format, message }) => `这不是 ${FORMATS[format]}，或文件已损坏或被截断（${message}）`,
  checksumMismatch: () => "文件已损坏：校验和或压缩数据有误",
  unsupported: ({ input }) => formatByCode(UNSUPPORTED_INPUTS, input),
  missingField: ({ format, name }) => `缺少 ${FORMATS[format]}必需的字段 \`${name}\``,
  invalidLine: ({ line, cause }) => `第 ${line} 行：${formatByCode(LINE_ERRORS, cause)}`,
  calibration: ({ cause }) => formatByCode(CALIBRATION_ERRORS, cause),

  limitExceeded: ({ limit, actual, max }) => `${LIMITS[limit]}为 ${actual}，上限是 ${max}`,
  frameTooLarge: ({ dimensions }) => `${formatDimensions(dimensions)} 的帧过大：解码后不得超过 1 GiB`,
  decoderLimitExceeded: ({ format }) => `文件声明的大小超出了 ${FORMATS[format]}解码器的上限`,
  outOfMemory: ({ mebibytes }) => `内存不足，无法分配 ${mebibytes} MiB`,
  zipBomb: ({ declaredBytes, storedBytes }) =>
    `文件声明有 ${declaredBytes} 字节，实际只存储了 ${storedBytes} 字节，疑似 ZIP 炸弹`,
  impossibleSize: ({ declaredBytes, storedBytes }) =>
    `文件声明有 ${declaredBytes} 字节，但 ${storedBytes} 字节的压缩数据不可能容纳这么多`,

  dataTruncated: ({ dataFile, dimensions, requiredBytes, storedBytes }) =>
    `${dataFile ? `${dataFile}：` : ""}数据已被截断：文件头声明的 ${formatDimensions(dimensions)} 个值需要 ${requiredBytes} 字节，实际只有 ${storedBytes} 字节`,
  dataMismatch: ({ dimensions }) => `存储的数据与其尺寸 ${formatDimensions(dimensions)} 不符`,
  emptyFrame: ({ dimensions }) => `${formatDimensions(dimensions)} 的帧不含任何值`,
  scalingMismatch: ({ count, bandCount }) => `文件声明了 ${count} 个增益或偏移，但有 ${bandCount} 个波段`,
  noArray: () => "文件中没有二维或更高维的实数数组（不支持元胞数组）",
  variableNotFound: ({ name, variables }) =>
    `文件中没有名为 ${name} 的可用数组；现有数组：${formatVariables(variables)}`,
  corruptVariable: ({ name }) => `变量 ${name} 已损坏：其数据类型无效`,
  invalidRank: ({ dimensions }) => `数组的尺寸为 ${formatDimensions(dimensions)}，但帧需要二至四个轴`,
  axesMismatch: ({ axes, dimensions }) => `轴顺序 ${axes} 与数组的尺寸 ${formatDimensions(dimensions)} 不符`,
  missingPages: ({ declared, actual }) =>
    `ImageJ 的描述声明有 ${declared} 页，实际只有 ${actual} 页：文件已被截断，或超过 4 GB 却不是 BigTIFF`,
  pageMismatch: ({ page }) => `尺寸不符：第 ${page} 页的尺寸或存储方式与第一页不同`,

  shapeMismatch: ({ actual, expected, reference }) =>
    `尺寸不符：图像为 ${formatShape(actual)}，而${SHAPE_REFERENCES[reference]}为 ${formatShape(expected)}`,
  notGreyscale: ({ shape }) => `图像为 ${formatShape(shape)}，但马赛克或单个波段必须是灰度图`,
  notMosaic: () => "该帧不是马赛克",
  sensorMismatch: ({ shape, sensor }) =>
    `图像为 ${formatShape(shape)}，既不是 ${SENSOR_NAMES[sensor]} 传感器的马赛克，也不是它的数据立方体`,
  multipleFrames: ({ frameCount }) => `文件应只含一帧，却有 ${frameCount} 帧：请单独打开它`,
  frameOutOfRange: ({ number, frameCount }) => `没有第 ${number} 帧：帧号范围是 1 至 ${frameCount}`,

  noFrames: () => "没有找到帧：这里没有 PNG、JPEG、BMP、TIFF、ENVI、MAT、HDF5、NPY 或 NPZ 文件",
  onlyReferences: () => "没有找到帧：这里只有暗参考或白参考",
  missingEnviHeader: () => "ENVI 数据需要头文件：请与它的 .hdr 文件一起打开",
  missingEnviData: ({ stem }) =>
    `缺少该头文件的数据文件：同一文件夹中应有 ${stem}，或带 .raw、.img、.dat 等扩展名的 ${stem}`,

  noBoxFile: () => "没有找到目标框文件",
  noBoxes: () => "文件中没有任何一行是 x, y, w, h 四个数",
  targetAbsent: () => "文件标明目标不在第一帧中",
  duplicateGroundTruth: ({ sequence, otherPath }) => `${otherPath} 也是 ${sequence} 的真值`,
  missingDescriptions: ({ sequences }) => `没有以这些序列名开头的行：${sequences.join("、")}`,
};

const TOPICS: Record<Ambiguity["topic"], string> = {
  sensor: "传感器",
  axes: "轴顺序",
  variable: "要读取的变量",
  stack: "图像的含义",
};

const AMBIGUITY_CAUSES: Messages<Ambiguity["cause"]> = {
  sensorConflict: ({ sensor, period }) =>
    `文件夹名称表明是 ${SENSOR_NAMES[sensor]}，但图像的周期为 ${period} 像素`,
  unknownPeriod: ({ period }) => `图像的周期为 ${period} 像素，与任何 HOT 传感器都不符`,
  noMosaicPattern: () => "图像是灰度图，但没有马赛克图案",
  axisOrder: ({ dimensions }) => `数组的尺寸为 ${formatDimensions(dimensions)}`,
  multipleVariables: ({ variables }) => `文件包含 ${formatVariables(variables)}`,
  imagesResembleBands: ({ imageCount }) => `这 ${imageCount} 幅灰度图是同一画面，只是亮度不同，很像各个波段`,
};

const CHOICE_LABELS: Messages<ChoiceLabel> = {
  mosaic: ({ sensor, period, bandCount }) =>
    `${sensor ? `${SENSOR_NAMES[sensor]}：` : ""}${period}×${period} 马赛克，${bandCount} 个波段`,
  notMosaic: () => "不是马赛克",
  frames: ({ frameCount, shape }) =>
    `${frameCount} 帧，${shape.width}×${shape.height} 像素，${shape.bands} 个波段`,
  variable: ({ variable }) => formatVariable(variable),
  bandImages: ({ bandCount }) => `一个含 ${bandCount} 个波段的数据立方体`,
  greyFrames: ({ frameCount }) => `${frameCount} 个灰度帧`,
};

export function formatFileError({ path, frame, cause }: Data<"file">): string {
  return `${path}${frame ? `，第 ${frame} 帧` : ""}：${formatByCode(FILE_ERRORS, cause)}`;
}

export function formatAmbiguity({ path, topic, cause }: Ambiguity): string {
  return `${path}：无法确定${TOPICS[topic]}：${formatByCode(AMBIGUITY_CAUSES, cause)}`;
}

export function formatChoiceLabel(label: ChoiceLabel): string {
  return formatByCode(CHOICE_LABELS, label);
}
