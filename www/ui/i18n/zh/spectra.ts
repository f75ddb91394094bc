export const spectra = {
  "Band order": "波段顺序",
  "Band name": "波段名称",
  "Band names, separated by commas": "各波段的名称，以逗号分隔",
  "Normalised difference": "归一化差值",
  "The colours of the values from −1 to 1": "从 −1 到 1 各数值对应的颜色",
  "NDVI needs the bands’ wavelengths. Type them under “How the files are read”.":
    "NDVI 需要各波段的波长。请在“文件的读取方式”中输入。",
  "NDVI needs a red and a near-infrared band. These bands span {min} to {max} nm.":
    "NDVI 需要一个红光波段和一个近红外波段，而这些波段的范围是 {min} 至 {max} nm。",
  Pixel: "像素",
  "Pin pixel": "固定像素",
  "Pin target": "固定目标",
  Unpin: "取消固定",
  Pinned: "已固定",
  "A click on the frame also pins a pixel": "在画面上点击也可固定像素",
  "Pinned: pixel {x}, {y} of frame {frame}": "已固定：第 {frame} 帧的像素 {x}, {y}",
  "Pinned: target {id} on frame {frame}": "已固定：第 {frame} 帧的目标 {id}",
  "Angle to pinned": "与固定光谱的夹角",
};
