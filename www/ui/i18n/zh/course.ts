/** The lessons' prose. The translation is model-written. */
export const course = {
  Bands: "波段",
  "Redundant bands": "冗余的波段",
  "The network takes three channels, so most bands must go. First each band is scored for how much it shows and how typical it is. Then they are split into K groups, and each group keeps its best.":
    "网络只接收三个通道，所以大部分波段必须舍弃。先给每个波段打分：它包含多少信息，又有多典型。再把波段分成 K 组，每组只留下得分最高的一个。",
  "Keep only three bands. How many of the others are near copies of one that you kept?":
    "只保留三个波段。其余波段中，有多少与某个保留的波段几乎一样？",
  Few: "很少",
  "About half": "大约一半",
  Most: "大多数",
  "Lower K to 3.": "把 K 调到 3。",
  "That count is of {count} evenly spaced bands.": "以上统计基于均匀抽取的 {count} 个波段。",
  "{kept} of the {bands} bands go on as candidates.": "{bands} 个波段中有 {kept} 个成为候选。",
  "Of the {dropped} that are dropped, {copied} correlate above {least} with a candidate.":
    "被舍弃的 {dropped} 个波段中，有 {copied} 个与某个候选波段的相关系数高于 {least}。",
  "Nearby wavelengths tend to show nearly the same picture. But three chosen blindly can miss what matters, so the tracker keeps eight, and leaves the last choice to your words.":
    "波长相近的波段，画面往往几乎相同。但盲目地只选三个可能漏掉关键信息，所以跟踪器保留八个，最后的选择交给您的描述。",
  Words: "文字",
  "Words choose bands": "用文字选波段",
  "You call the same target “blue” instead of “red”. Which way do the chosen bands move?":
    "对同一个目标，把“red”（红）改说成“blue”（蓝）。选中的波段会往哪边移？",
  "To shorter wavelengths": "移向更短的波长",
  "To longer wavelengths": "移向更长的波长",
  "They stay put": "保持不动",
  "Change “red” to “blue”. Then try words of your own.": "把“red”改成“blue”，再试试您自己的英文描述。",
  "“Red” chose bands {red}. Your sentence chose {now}.": "“red”选中了波段 {red}。您的句子选中了 {now}。",
  "Their mean wavelength went from {from} nm to {to} nm.": "平均波长从 {from} nm 变为 {to} nm。",
  "This file gives no wavelengths, so a colour word has little to go on.":
    "这个文件没有给出波长，所以颜色词几乎无从发挥作用。",
  "A colour word steers the choice, but only as a nudge. In our tests, most of the benefit came from each band’s measured contrast, and little from the words.":
    "颜色词能引导选择，但只是轻推一把。在我们的测试中，收益主要来自各波段实测的对比度，文字的贡献很小。",
  Mosaic: "马赛克",
  "From mosaic to cube": "从马赛克到数据立方体",
  "Light is a mix of wavelengths, from short (blue) to long (red) and beyond. Your eye sorts them into three bins. A hyperspectral camera has many narrow bins, called bands. Yet its sensor gives just one grey picture.":
    "光由许多波长混合而成，从短（蓝）到长（红），还有更长的。人眼只把它们归为三类；高光谱相机则分出许多很窄的区间，称为波段。可它的传感器只输出一幅灰度图。",
  "Up close, that picture looks woven. Why do two neighbouring cells differ?":
    "放大看，这幅图像是编织出来的。为什么相邻的两个像元不一样？",
  "They see different objects": "它们看到的物体不同",
  "They see different wavelengths": "它们看到的波长不同",
  "The sensor is faulty": "传感器有故障",
  "Hover over the magnified cells, or tap them, and watch the band change.":
    "把指针移到放大的像元上，或点按它们，看波段如何变化。",
  "Each cell has its own filter. Band {band} comes back every {period} cells.":
    "每个像元都有自己的滤光片。波段 {band} 每 {period} 个像元重复一次。",
  "Gathering like cells turns one picture of {raw} into {bands} pictures of {size}.":
    "把同类像元收集起来，一幅 {raw} 的图像就变成 {bands} 幅 {size} 的图像。",
  "That stack of pictures is a cube. Read it through at one pixel, and you have that pixel’s spectrum.":
    "这一叠图像就是数据立方体。在一个像素处从头读到尾，就得到该像素的光谱。",
  Materials: "材料",
  "Same colour, different material": "颜色相同，材料不同",
  "To show a cube on a screen, its bands are mixed down to red, green and blue. This is false colour, and the mixing throws detail away. A is the target, and you can move B.":
    "为了在屏幕上显示立方体，要把各波段混合成红、绿、蓝。这就是假彩色，混合时会丢失细节。A 是目标，B 可以移动。",
  "The white lamp turns orange. What can tell A from B then?": "白光变成橙光。这时靠什么能区分 A 和 B？",
  "Only their colours": "只能靠颜色",
  "Only their spectra": "只能靠光谱",
  Both: "两者都行",
  Neither: "两者都不行",
  "Warm the light to 3000 K.": "把色温调到 3000 K。",
  "The light moved A’s colour by {shift} levels of 255. A and B are {gap} apart in colour.":
    "光照使 A 的颜色改变了 {shift} 级（满级 255）。A 与 B 的颜色相差 {gap} 级。",
  "Their spectra are {now}° apart, and were {before}°. The same shape would give 0°.":
    "两条光谱的夹角现在是 {now}°，原来是 {before}°。形状相同时夹角为 0°。",
  Sandbox: "沙盒",
  "Make a scene of your own": "制作您自己的场景",
  "Choose the materials, the camera and the light, and try to make a scene that beats the tracker. Then track it, or download it as a HOT folder.":
    "选择材料、相机和光照，试着做出一个能难倒跟踪器的场景。然后跟踪它，或把它下载为 HOT 文件夹。",
  Race: "比赛",
  "A race": "一场比赛",
  "To learn what a part is worth, take it out. Four trackers start from the same box: one whole, and three with a part switched off. The dashed box is the truth.":
    "想知道一个部件有多大用处，就把它拿掉。四个跟踪器从同一个框出发：一个完整，另外三个各关闭一个部件。虚线框是真值。",
  "One that it fails": "一个失败的例子",
  "Which part will be missed most on this scene?": "在这个场景中，缺了哪个部件损失最大？",
  "The spectrum": "光谱",
  DTUM: "DTUM",
  Language: "语言",
  "None of them": "缺了哪个都没有损失",
  "Play the race to its end. Then try the other scenes.": "把比赛播放到最后，再试试其他场景。",
  "There is no ground truth, so nobody wins. The plot shows who agrees with the whole tracker.":
    "没有真值，所以分不出胜负。曲线显示的是各跟踪器与完整跟踪器的一致程度。",
  "Why it fails: the first box holds two things, and the measured description names the cyan one. When they part, the tracker follows the words. Without language it takes the larger thing, which is right by luck. Type “brown” to put it right.":
    "失败的原因：初始框里有两个物体，而实测描述说的是青色的那个。两者分开时，跟踪器听从了文字。不用语言时它跟随较大的物体，碰巧是对的。输入“brown”（棕色）即可纠正。",
  "The whole tracker did badly here. Step back through the frames to find where it went wrong.":
    "完整的跟踪器在这里表现不佳。逐帧回看，找找它在哪里出了错。",
  "The whole tracker scored {full} out of 1. Without the spectrum: {spectrum}. Without language: {language}. Without DTUM: {dtum}.":
    "完整的跟踪器得分 {full}（满分 1）。不用光谱：{spectrum}。不用语言：{language}。不用 DTUM：{dtum}。",
  "One scene proves little. Over many simulated ones, the spectrum decided look-alikes and camouflage. Words mattered only with two things in the box.":
    "单个场景说明不了多少。在大量仿真场景中，遇到相似物和伪装时光谱起决定作用；只有框里有两个物体时，文字才有影响。",
  Scoring: "评分",
  "Scoring a tracker": "给跟踪器评分",
  "IoU is the area that two boxes share, divided by the area that they cover together. Your box plays a lazy tracker: it stays where you put it while the target moves.":
    "交并比（IoU）是两个框重叠的面积除以它们共同覆盖的面积。您的框扮演一个偷懒的跟踪器：目标在动，它却停在您放的地方。",
  "A perfect box slides sideways by half its width. What is its IoU now?":
    "一个完全准确的框横向平移半个宽度。它的 IoU 变成多少？",
  "A half": "二分之一",
  "A third": "三分之一",
  "A quarter": "四分之一",
  "Drag the box half off the target. Then find the place that gives the highest AUC.":
    "把框拖到一半离开目标。然后找出 AUC 最高的位置。",
  "Half off, the IoU is {iou}: the shared part shrinks while the whole grows.":
    "偏移一半时 IoU 为 {iou}：重叠部分变小，总面积却变大。",
  "Your box has an IoU of {iou} on frame {frame}, and an AUC of {auc} over frames 1 to {frames}.":
    "您的框在第 {frame} 帧的 IoU 为 {iou}，在第 1 至 {frames} 帧上的 AUC 为 {auc}。",
  "The success curve gives the share of frames that reach each IoU. The area under it, AUC, is the main number that papers compare.":
    "成功率曲线给出达到各个 IoU 的帧所占的比例。曲线下面积 AUC 是论文之间比较的主要指标。",
  Search: "搜索",
  "Fusion and search": "融合与搜索",
  "On each frame the network gets a crop around the likely place, and turns it into 256 channels of features. Your sentence scales those. Then every place is compared with the template, its memory of the target.":
    "在每一帧，网络取目标可能所在位置周围的裁剪图，把它变成 256 个通道的特征。您的句子对这些通道加以缩放。随后，每个位置都与模板（网络对目标的记忆）比较。",
  Measured: "实测描述",
  "Something else": "别的东西",
  "You describe something that is not there. What happens to the box?":
    "您描述了一个并不存在的东西。跟踪框会怎样？",
  "It hardly moves": "几乎不动",
  "It slips": "有所偏移",
  "It leaves the target": "离开目标",
  "Give it a wrong sentence, and watch the channels and the box.": "给它一个错误的句子，观察通道和跟踪框。",
  "No channel’s factor changed by more than {most} %.": "各通道系数的变化都不超过 {most}%。",
  "On frame {frame}, the box overlaps the measured description’s box by {percent} %.":
    "在第 {frame} 帧，这个框与使用实测描述时的框重叠 {percent}%。",
  "In the built-in model the sentence barely scales anything. The template and the signature do the finding.":
    "在内置模型中，句子的缩放作用微乎其微。找到目标靠的是模板和光谱特征。",
  Template: "模板",
  "The evolving template": "不断演化的模板",
  "Targets change, so a fixed template goes stale. A running average blends each new view in. DTUM first lets Mamba, a small network with a memory, correct that view.":
    "目标会变化，固定的模板就会过时。滑动平均把每次新看到的样子混合进来。DTUM 则先让 Mamba（一个有记忆的小网络）修正新看到的样子。",
  "Something hides the target. What does the evolving template do meanwhile?":
    "目标被遮住了。这期间，演化的模板会怎样？",
  "It learns what is in front": "学习挡在前面的东西",
  "It waits, unchanged": "保持不变，继续等待",
  "It is wiped clean": "被清空",
  "Step or play to the last frame. Then move α, and see how far the template drifts.":
    "逐帧前进或播放到最后一帧。然后调节 α，看模板漂移多远。",
  "Scores, out of 1: fixed {fixed}, average {average}, Mamba {mamba}.":
    "得分（满分 1）：固定 {fixed}，平均 {average}，Mamba {mamba}。",
  "The target was hidden on {hidden} frames. The template learnt from {learnt} of them.":
    "目标有 {hidden} 帧被遮住。模板从其中 {learnt} 帧进行了学习。",
  "The scores are too close to call: fixed {fixed}, average {average}, Mamba {mamba}.":
    "得分太接近，难分高下：固定 {fixed}，平均 {average}，Mamba {mamba}。",
  "A bigger change": "更大的变化",
  "No frame here is known to hide the target.": "这里没有已知目标被遮住的帧。",
  "With α = {alpha}, Mamba’s template ended {drift} from the first one. 0 means unchanged.":
    "α = {alpha} 时，Mamba 的模板最终与初始模板相距 {drift}。0 表示没有变化。",
  "There is no ground truth, so none of the three can be scored.": "没有真值，所以三者都无法评分。",
  "The template learns only when the tracker is sure. In our tests DTUM beat a fixed template on slowly changing targets, but not clearly the average, and on real colour video it beat neither.":
    "只有跟踪器有把握时，模板才会学习。在我们的测试中，对缓慢变化的目标，DTUM 胜过固定模板，但并未明显胜过滑动平均；在真实彩色视频上，它两者都没有胜过。",
  "A language model turns your sentence into a list of numbers, and each candidate band is ranked by how well it matches. Three that match well, and together set the target apart, make a new picture, called pseudo-colour. The paper calls all this LBSM.":
    "语言模型把您的句子变成一串数字，各候选波段按与它的匹配程度排序。既匹配、合起来又最能区分目标的三个波段合成一幅新图像，称为伪彩色图像。论文把整个过程称为 LBSM。",
  "A lamp tilts a spectrum, but leaves its bumps and dips in place. The tracker keeps those as the target’s signature, with its tint relative to the scene.":
    "灯光会让光谱倾斜，却不会移动它的峰谷。跟踪器把这些峰谷，连同目标相对于场景的色调，保存为目标的光谱特征。",
  "From words to a box": "从文字到方框",
  "So far a box has told the tracker what to follow. Grounding finds that box from words. A second network, OWL-ViT, proposes a box for each of 576 patches of the frame, and gives each a list of numbers. Your phrase becomes such a list too, and the closest boxes win.":
    "到目前为止，都是由方框告诉跟踪器要跟踪什么。定位（grounding）则根据文字找出这个框。另一个网络 OWL-ViT 为画面的 576 个小块各提出一个框，并给每个框一串数字。您的短语也变成这样一串数字，最接近的框胜出。",
  "The network compares; it does not know what is there. It refuses a phrase only if every match is weak, so the wrong colour or a similar shape may still get a box. Look before you track.":
    "网络只做比较，并不知道画面里有什么。只有所有匹配都很弱时，它才会拒绝一个短语，所以颜色不对或形状相似的物体仍可能被框出。跟踪之前请先看一看。",
  "The blue starfish": "蓝色海星",
  "A kite": "风筝",
  "The red starfish": "红色海星",
  "A bicycle": "自行车",
  "You ask for a bicycle, and there is none. What comes back?": "您要找自行车，而画面里没有。会得到什么？",
  "The most bicycle-like shape": "最像自行车的形状",
  Nothing: "什么也没有",
  "Ask for a bicycle. Then ask for a starfish of the wrong colour.": "查找自行车，再查找一只颜色不对的海星。",
  "Boxes that fit “{text}” well enough: {count}.": "与“{text}”足够匹配的框：{count} 个。",
};
