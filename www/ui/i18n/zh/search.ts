export const search = {
  Find: "查找",
  "Find and track": "查找并跟踪",
  "Look for the described object on this frame": "在这一帧中查找所描述的物体",
  "Press Find to look for it, or drag a box around it.": "点击“查找”来寻找它，或拖动鼠标框选它。",
  "Choose one of the outlined objects, or all of them.": "请从标出的物体中选择一个，或全部选用。",
  "Looking for “{text}”…": "正在查找“{text}”…",
  "Finding from words needs another model, which is downloaded once and then works offline.":
    "按文字查找需要另一个模型。它只需下载一次，之后可离线使用。",
  "Download {megabytes} MB": "下载 {megabytes} MB",
  "Downloading the grounding model": "正在下载定位模型",
  "Loading the grounding model": "正在加载定位模型",
  "Searching…": "正在查找…",
  "Scanning: frame {frame} of {frames}": "正在扫描：第 {frame} 帧，共 {frames} 帧",
  "Outlined on frame {frame}, best first: {count}.": "已在第 {frame} 帧标出 {count} 个，最匹配的在前。",
  "Take {number}": "选用 {number}",
  "Take all": "全部选用",
  "Nothing on frame {frame} fits “{text}”.": "第 {frame} 帧中没有符合“{text}”的物体。",
  "Scan ahead": "向后续帧扫描",
  "The scan found nothing after frame {frame}. Try other words, or drag a box.":
    "扫描第 {frame} 帧之后的画面，没有找到。请换一种说法，或拖动鼠标画框。",
  "Accept the download to search, or drag a box.": "同意下载后即可查找，也可以拖动鼠标画框。",
};
