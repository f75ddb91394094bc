export const labels = {
  "MOT labels": "MOT 标注",
  "COCO labels with masks": "COCO 标注（含掩膜）",
  "YOLO labels": "YOLO 标注",
  "CVAT video labels": "CVAT 视频标注",
  "Open labels": "打开标注",
  "MOT, COCO or CVAT file": "MOT、COCO 或 CVAT 文件",
  "YOLO directory": "YOLO 目录",
  "Reading the labels…": "正在读取标注…",
  "Each track becomes a target. Tracking fills the frames that have no box.":
    "每条轨迹成为一个目标。跟踪会补全没有目标框的帧。",
  "The labels were not opened, and your work is unchanged.": "未能打开标注，现有工作保持不变。",
  "{name} is a ZIP archive. Extract it first.": "{name} 是 ZIP 压缩包，请先解压。",
  "{name} has over {limit} MB of labels.": "{name} 的标注超过 {limit} MB。",
  "Keep only the starting box": "只保留起始框",
  "To compare trackers from their box files, open the ground truth alone. No frames are needed.":
    "若只想根据目标框文件比较各跟踪器，单独打开真值即可，无需图像帧。",
  "Open ground truth": "打开真值",
  "Ground truth only. To track, open the sequences with their frames.":
    "仅有真值。要跟踪，请打开含图像帧的序列。",
  "Result for {sequence}": "{sequence} 的结果",
  "{file} (suggested)": "{file}（建议）",
  "Use this file": "使用此文件",
  "{file} is the result for {sequence}.": "{file} 是 {sequence} 的结果。",
  "Stop using {file} for {sequence}": "不再将 {file} 用于 {sequence}",
  "All tables and plots": "全部表格和曲线图",
  "Downloads omit trackers without a score for every ticked sequence: {names}":
    "下载内容不含未在所有勾选序列上得分的跟踪器：{names}",
  "Save {format}": "保存 {format}",
  "Save {format}: {title}": "保存 {format}：{title}",
};
