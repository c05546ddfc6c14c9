<?xml version="1.0" encoding="utf-8"?>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
<name>danqing</name>
<message><source>&amp;Edit</source><translation>编辑(&amp;E)</translation></message>
<message><source>&amp;File</source><translation>文件(&amp;F)</translation></message>
<message><source>&amp;Help</source><translation>帮助(&amp;H)</translation></message>
<message><source>&amp;Model</source><translation>模型(&amp;M)</translation></message>
<message><source>&amp;Tools</source><translation>工具(&amp;T)</translation></message>
<message><source>&amp;View</source><translation>视图(&amp;V)</translation></message>
<message><source>A batch is still running. Stop it and quit?</source><translation>批量处理仍在进行。要停止并退出吗？</translation></message>
<message><source>A canvas can be up to {side} pixels a side and {area} megapixels.</source><translation>画布每边最多 {side} 像素，总计最多 {area} 百万像素。</translation></message>
<message><source>About Danqing</source><translation>关于丹青</translation></message>
<message><source>Actual Pixels</source><translation>实际像素</translation></message>
<message><source>Add Files…</source><translation>添加文件…</translation></message>
<message><source>Add Folder…</source><translation>添加文件夹…</translation></message>
<message><source>Add some inputs and choose a folder for the results. Repair needs a folder of masks too.</source><translation>请添加输入，并选择结果文件夹。修复还需要蒙版文件夹。</translation></message>
<message><source>Aged silk</source><translation>旧绢</translation></message>
<message><source>Album Leaf</source><translation>册页</translation></message>
<message><source>Also recolour photos that already have colour</source><translation>已是彩色的照片也重新上色</translation></message>
<message><source>Autosave failed: {reason}</source><translation>自动保存失败：{reason}</translation></message>
<message><source>Autumn shore</source><translation>秋岸</translation></message>
<message><source>Batch</source><translation>批量处理</translation></message>
<message><source>Batch…</source><translation>批量处理…</translation></message>
<message><source>Before / after</source><translation>原图 / 结果</translation></message>
<message><source>Block in rock, cloud and trees with six colours, and the painting grows beside them. Begin with a blank canvas or a starter map.</source><translation>用六种颜色铺出山石云树，画作随即生成。可从空白画布或底稿开始。</translation></message>
<message><source>Blue-green</source><translation>青绿</translation></message>
<message><source>Both {first} and {second} match {name}.</source><translation>{first} 和 {second} 都与 {name} 匹配。</translation></message>
<message><source>Bottom</source><translation>下</translation></message>
<message><source>Bring colour to an old photo</source><translation>为老照片添上颜色</translation></message>
<message><source>Brush</source><translation>画笔</translation></message>
<message><source>Brush over the damage first.</source><translation>请先涂抹破损处。</translation></message>
<message><source>Brush size</source><translation>画笔大小</translation></message>
<message><source>Choose Colour…</source><translation>选择颜色…</translation></message>
<message><source>Choose Encoder Folder…</source><translation>选择编码器文件夹…</translation></message>
<message><source>Choose…</source><translation>选择…</translation></message>
<message><source>Class Picker</source><translation>类别吸管</translation></message>
<message><source>Clear</source><translation>清空</translation></message>
<message><source>Clear Mask</source><translation>清除蒙版</translation></message>
<message><source>Click to place a hint. Drag it to move it; right-click to delete it.</source><translation>点击放置提示，拖动可移动，右键可删除。</translation></message>
<message><source>Cloud and water</source><translation>云水</translation></message>
<message><source>Colorize</source><translation>上色</translation></message>
<message><source>Colorize needs the {encoder} encoder (88 MB), and it could not be downloaded. Connect and try again, or run “danqing models fetch --to FOLDER” on a connected machine and choose that folder here (on the command line, with --encoder FOLDER). The duller colorize-global and colorize-dense models need no download.</source><translation>上色需要 {encoder} 编码器（88 MB），但未能下载。请联网后重试；或在联网的电脑上运行“danqing models fetch --to 文件夹”，再在此处选择该文件夹（命令行用 --encoder 文件夹）。colorize-global 和 colorize-dense 模型颜色较淡，但无需下载。</translation></message>
<message><source>Colorizing…</source><translation>正在上色…</translation></message>
<message><source>Colour Hint</source><translation>颜色提示</translation></message>
<message><source>Colour hints</source><translation>颜色提示</translation></message>
<message><source>Compare</source><translation>对比</translation></message>
<message><source>Cool foliage</source><translation>冷色系植被</translation></message>
<message><source>Cool foliage hue</source><translation>冷色植被色相</translation></message>
<message><source>Copy Result</source><translation>复制结果</translation></message>
<message><source>Copying…</source><translation>正在复制…</translation></message>
<message><source>Cover the damage and a little beyond it.</source><translation>涂满破损处，并稍稍超出一点。</translation></message>
<message><source>Cream paper</source><translation>米色宣</translation></message>
<message><source>Danqing closed with unsaved work. Recover it?</source><translation>丹青上次关闭时有未保存的内容。要恢复吗？</translation></message>
<message><source>Danqing {version}. The code is MIT licensed; the bundled weights are for non-commercial use. Photos never leave this machine.</source><translation>丹青 {version}。代码采用 MIT 许可；内置权重仅限非商业用途。照片绝不会离开本机。</translation></message>
<message><source>Dark</source><translation>深色</translation></message>
<message><source>Delete All Hints</source><translation>删除全部提示</translation></message>
<message><source>Delete Hint</source><translation>删除提示</translation></message>
<message><source>Deselect</source><translation>取消选择</translation></message>
<message><source>Discard</source><translation>放弃</translation></message>
<message><source>Dismiss</source><translation>关闭</translation></message>
<message><source>Done</source><translation>完成</translation></message>
<message><source>Downloading {name}, once only…</source><translation>正在下载 {name}，仅需一次…</translation></message>
<message><source>Eraser</source><translation>橡皮</translation></message>
<message><source>Export Label Map as Values 0-5…</source><translation>导出标签图（0-5 灰度值）…</translation></message>
<message><source>Export Label Map…</source><translation>导出标签图…</translation></message>
<message><source>Export at {times}× for Print…</source><translation>以 {times}× 导出供打印…</translation></message>
<message><source>Export…</source><translation>导出…</translation></message>
<message><source>Extend Canvas…</source><translation>扩展画布…</translation></message>
<message><source>Eyedropper</source><translation>吸管</translation></message>
<message><source>Face Frames</source><translation>人脸框</translation></message>
<message><source>Faces</source><translation>人脸</translation></message>
<message><source>Faces framed: {count}. Press F to move or resize a frame, or drag out from between the eyes to add one.</source><translation>已框出 {count} 张人脸。按 F 可移动或缩放人脸框；从两眼之间向外拖动可新增。</translation></message>
<message><source>Failed</source><translation>失败</translation></message>
<message><source>File</source><translation>文件</translation></message>
<message><source>Fill</source><translation>填充</translation></message>
<message><source>Find Faces Again</source><translation>重新查找人脸</translation></message>
<message><source>Fit to Window</source><translation>适合窗口</translation></message>
<message><source>Flip Before / After</source><translation>切换原图 / 结果</translation></message>
<message><source>Folder for results</source><translation>结果文件夹</translation></message>
<message><source>Folder of masks or hints</source><translation>蒙版或提示文件夹</translation></message>
<message><source>Follow the System</source><translation>跟随系统</translation></message>
<message><source>Format</source><translation>格式</translation></message>
<message><source>Freehand vegetation</source><translation>写意植被</translation></message>
<message><source>From a Painting…</source><translation>从画作生成…</translation></message>
<message><source>Handscroll</source><translation>手卷</translation></message>
<message><source>Hanging Scroll</source><translation>立轴</translation></message>
<message><source>Height</source><translation>高度</translation></message>
<message><source>High peak</source><translation>高峰</translation></message>
<message><source>Hint {number} in {name} is at ({x}, {y}), outside the photo's {width} × {height} pixels.</source><translation>{name} 中第 {number} 个提示位于 ({x}, {y})，超出了照片的 {width} × {height} 像素范围。</translation></message>
<message><source>Hint {number} in {name} needs numbers for “x” and “y”, and a “color” such as “#aa3322”.</source><translation>{name} 中第 {number} 个提示的“x”和“y”应为数字，“color”应形如“#aa3322”。</translation></message>
<message><source>Images</source><translation>图像</translation></message>
<message><source>Images and projects</source><translation>图像和项目</translation></message>
<message><source>Ink</source><translation>水墨</translation></message>
<message><source>Inputs</source><translation>输入</translation></message>
<message><source>Job</source><translation>任务</translation></message>
<message><source>Kept from an earlier run</source><translation>沿用上次的结果</translation></message>
<message><source>Label map</source><translation>标签图</translation></message>
<message><source>Landscape</source><translation>山水</translation></message>
<message><source>Larger Brush</source><translation>加大画笔</translation></message>
<message><source>Lasso Fill</source><translation>套索填充</translation></message>
<message><source>Left</source><translation>左</translation></message>
<message><source>Light</source><translation>浅色</translation></message>
<message><source>Light crimson</source><translation>浅绛</translation></message>
<message><source>Load Hints…</source><translation>载入提示…</translation></message>
<message><source>Load Mask…</source><translation>载入蒙版…</translation></message>
<message><source>Load Weights…</source><translation>载入权重…</translation></message>
<message><source>Lock {name}</source><translation>锁定{name}</translation></message>
<message><source>Long river</source><translation>长河</translation></message>
<message><source>Looking for faces…</source><translation>正在查找人脸…</translation></message>
<message><source>Map over Painting</source><translation>标签图叠于画上</translation></message>
<message><source>Mask</source><translation>蒙版</translation></message>
<message><source>Matched to the photos by name</source><translation>按文件名与照片对应</translation></message>
<message><source>Mend a damaged face</source><translation>修复破损的面容</translation></message>
<message><source>Misty gorge</source><translation>烟峡</translation></message>
<message><source>Model</source><translation>模型</translation></message>
<message><source>Neutral foliage</source><translation>中性色植被</translation></message>
<message><source>New Landscape</source><translation>新建山水</translation></message>
<message><source>Next</source><translation>下一步</translation></message>
<message><source>Next Variation</source><translation>下一个变体</translation></message>
<message><source>Nothing yet</source><translation>暂无</translation></message>
<message><source>Open Recent</source><translation>最近打开</translation></message>
<message><source>Open a Photo…</source><translation>打开照片…</translation></message>
<message><source>Open or drop a grey or sepia photo. Danqing colours it; click anything to give it another colour.</source><translation>打开或拖入一张黑白或棕褐色照片，丹青会为它上色；点击任意物体可更改其颜色。</translation></message>
<message><source>Open or drop a photo, brush over scratches, stains or tears, and press Repair. Nothing else changes.</source><translation>打开或拖入照片，涂抹划痕、污渍或破损处，再按“修复”。其余部分保持不变。</translation></message>
<message><source>Opening…</source><translation>正在打开…</translation></message>
<message><source>Open…</source><translation>打开…</translation></message>
<message><source>Other Paper Tone…</source><translation>其他纸色…</translation></message>
<message><source>Other Size…</source><translation>其他尺寸…</translation></message>
<message><source>Outcome</source><translation>结果</translation></message>
<message><source>Overwrite existing results</source><translation>覆盖已有结果</translation></message>
<message><source>Page {number} of {count}</source><translation>第 {number} 页，共 {count} 页</translation></message>
<message><source>Paint a Chinese landscape</source><translation>画一幅中国山水</translation></message>
<message><source>Paint with</source><translation>笔下之物</translation></message>
<message><source>Painting</source><translation>画作</translation></message>
<message><source>Painting Only</source><translation>只看画作</translation></message>
<message><source>Painting…</source><translation>正在作画…</translation></message>
<message><source>Paper</source><translation>纸色</translation></message>
<message><source>Paste as New Picture</source><translation>粘贴为新图片</translation></message>
<message><source>Pasted picture</source><translation>粘贴的图片</translation></message>
<message><source>Photo</source><translation>照片</translation></message>
<message><source>Progress</source><translation>进度</translation></message>
<message><source>Queue</source><translation>队列</translation></message>
<message><source>Quit</source><translation>退出</translation></message>
<message><source>Recolour</source><translation>重新上色</translation></message>
<message><source>Recover</source><translation>恢复</translation></message>
<message><source>Redo</source><translation>重做</translation></message>
<message><source>Remove Reference</source><translation>移除参考照片</translation></message>
<message><source>Repaint All</source><translation>全部重绘</translation></message>
<message><source>Repair</source><translation>修复</translation></message>
<message><source>Repairing…</source><translation>正在修复…</translation></message>
<message><source>Replace</source><translation>替换</translation></message>
<message><source>Report: {path}</source><translation>报告：{path}</translation></message>
<message><source>Right</source><translation>右</translation></message>
<message><source>Rock</source><translation>山石</translation></message>
<message><source>Same as each input</source><translation>与各输入文件相同</translation></message>
<message><source>Saturation</source><translation>饱和度</translation></message>
<message><source>Save</source><translation>保存</translation></message>
<message><source>Save Hints…</source><translation>保存提示…</translation></message>
<message><source>Save Mask…</source><translation>保存蒙版…</translation></message>
<message><source>Save Project</source><translation>保存项目</translation></message>
<message><source>Save Project As…</source><translation>项目另存为…</translation></message>
<message><source>Saved {name}</source><translation>已保存 {name}</translation></message>
<message><source>Saving {name}…</source><translation>正在保存 {name}…</translation></message>
<message><source>Seed</source><translation>种子</translation></message>
<message><source>Select and Move</source><translation>选择并移动</translation></message>
<message><source>Send to Colorize</source><translation>送去上色</translation></message>
<message><source>Show what was invented</source><translation>显示补绘的部分</translation></message>
<message><source>Side by Side</source><translation>并排显示</translation></message>
<message><source>Skipped</source><translation>已跳过</translation></message>
<message><source>Smaller Brush</source><translation>缩小画笔</translation></message>
<message><source>Something unexpected went wrong ({cause}).</source><translation>发生了意外错误（{cause}）。</translation></message>
<message><source>Start</source><translation>开始</translation></message>
<message><source>Stop</source><translation>停止</translation></message>
<message><source>Stopped. Start again to continue from here.</source><translation>已停止。再次开始即可从此处继续。</translation></message>
<message><source>Style</source><translation>风格</translation></message>
<message><source>Suggestion {number}</source><translation>建议 {number}</translation></message>
<message><source>Swap Vegetation</source><translation>替换植被</translation></message>
<message><source>Take Colours from a Photo…</source><translation>借用另一张照片的颜色…</translation></message>
<message><source>The GPU ran out of memory, so Danqing now works in smaller tiles.</source><translation>显存不足，丹青已改用更小的分块。</translation></message>
<message><source>The GPU ran out of memory, so this model now runs on the CPU.</source><translation>显存不足，此模型已改在 CPU 上运行。</translation></message>
<message><source>The clipboard holds no picture.</source><translation>剪贴板中没有图片。</translation></message>
<message><source>The mask covers the whole photo, which leaves nothing to repair it from.</source><translation>蒙版盖住了整张照片，没有可供参照的内容。</translation></message>
<message><source>The mask {name} has several pages, and it is not clear which to use.</source><translation>蒙版 {name} 有多页，无法确定该用哪一页。</translation></message>
<message><source>The mask {name} is drawn, but not in white; only white marks damage.</source><translation>蒙版 {name} 上有笔迹，但不是白色；只有白色才表示破损。</translation></message>
<message><source>The mask {name} is {found} pixels, and its photo is {wanted}.</source><translation>蒙版 {name} 为 {found} 像素，而照片为 {wanted}。</translation></message>
<message><source>The model's suggestions for this spot</source><translation>模型为此处建议的颜色</translation></message>
<message><source>The repair was stopped, so nothing was exported, copied or sent.</source><translation>修复已中止，因此没有导出、复制或发送任何内容。</translation></message>
<message><source>The rest of this painting is by other weights, {model}, and may not match.</source><translation>这幅画的其余部分出自另一组权重 {model}，可能与新笔触不协调。</translation></message>
<message><source>Theme</source><translation>主题</translation></message>
<message><source>There are no images in {name}.</source><translation>{name} 中没有图像。</translation></message>
<message><source>There is not enough memory for this picture.</source><translation>内存不足，无法处理这张图。</translation></message>
<message><source>This file has several pages. Open:</source><translation>此文件有多页。要打开：</translation></message>
<message><source>This machine has no device “{name}” that torch can use; try auto or cpu.</source><translation>本机没有 torch 可用的设备“{name}”；请改用 auto 或 cpu。</translation></message>
<message><source>Top</source><translation>上</translation></message>
<message><source>Treat It as a Painting</source><translation>当作画作打开</translation></message>
<message><source>Try Again</source><translation>重试</translation></message>
<message><source>Try a Sample</source><translation>试用示例</translation></message>
<message><source>Undo</source><translation>撤销</translation></message>
<message><source>Use {name}</source><translation>改用 {name}</translation></message>
<message><source>Variation {number}</source><translation>变体 {number}</translation></message>
<message><source>Variations</source><translation>变体</translation></message>
<message><source>Warm foliage</source><translation>暖色系植被</translation></message>
<message><source>Warm foliage hue</source><translation>暖色植被色相</translation></message>
<message><source>Warmth</source><translation>冷暖</translation></message>
<message><source>White paper</source><translation>白宣</translation></message>
<message><source>Whole photo</source><translation>整张照片</translation></message>
<message><source>Width</source><translation>宽度</translation></message>
<message><source>Zoom In</source><translation>放大</translation></message>
<message><source>Zoom Out</source><translation>缩小</translation></message>
<message><source>{count} to go; time left: {time}</source><translation>还剩 {count} 个；剩余时间：{time}</translation></message>
<message><source>{first} and {second} would both become {name}.</source><translation>{first} 和 {second} 的结果会同名：{name}。</translation></message>
<message><source>{folder} does not hold the {file} of {encoder}; choose another folder.</source><translation>{folder} 中没有 {encoder} 的 {file}；请另选文件夹。</translation></message>
<message><source>{model} is neither a readable weights file nor a bundled model for this job ({bundled}).</source><translation>{model} 既不是可读取的权重文件，也不是此任务的内置模型（{bundled}）。</translation></message>
<message><source>{name} already exists, and is replaced only if you ask to overwrite.</source><translation>{name} 已存在，只有选择覆盖才会替换它。</translation></message>
<message><source>{name} already exists.</source><translation>{name} 已存在。</translation></message>
<message><source>{name} already has colour, and was left alone.</source><translation>{name} 已是彩色，未作改动。</translation></message>
<message><source>{name} already has colour. Replace its colours with the model's?</source><translation>{name} 已是彩色。要用模型的颜色替换它原有的颜色吗？</translation></message>
<message><source>{name} cannot be opened: {cause}.</source><translation>无法打开 {name}：{cause}。</translation></message>
<message><source>{name} could not be written: {cause}.</source><translation>无法写入 {name}：{cause}。</translation></message>
<message><source>{name} does not exist.</source><translation>{name} 不存在。</translation></message>
<message><source>{name} has a damaged colour profile.</source><translation>{name} 的色彩配置文件已损坏。</translation></message>
<message><source>{name} has more metadata than a JPEG can hold; choose PNG, TIFF or WebP.</source><translation>{name} 的元数据超出了 JPEG 的容量；请选择 PNG、TIFF 或 WebP。</translation></message>
<message><source>{name} has no colours to take; choose a colour photo.</source><translation>{name} 没有可借用的颜色；请选择彩色照片。</translation></message>
<message><source>{name} has no mask of the same name in {folder}.</source><translation>{folder} 中没有与 {name} 同名的蒙版。</translation></message>
<message><source>{name} holds a {found} model, and this job needs {architecture}.</source><translation>{name} 中是 {found} 模型，而此任务需要 {architecture}。</translation></message>
<message><source>{name} is a file, and several results need a folder.</source><translation>{name} 是文件，而多个结果需要存入文件夹。</translation></message>
<message><source>{name} is a kind of TIFF that Danqing cannot read; save it as 8 or 16-bit grey or RGB.</source><translation>丹青无法读取 {name} 这类 TIFF；请将其另存为 8 位或 16 位的灰度或 RGB 图像。</translation></message>
<message><source>{name} is an input, and an input is never replaced.</source><translation>{name} 是输入文件，输入文件绝不会被覆盖。</translation></message>
<message><source>{name} is cut off or damaged.</source><translation>{name} 不完整或已损坏。</translation></message>
<message><source>{name} is damaged or is not a safetensors weights file.</source><translation>{name} 已损坏，或不是 safetensors 权重文件。</translation></message>
<message><source>{name} is damaged: some of its weights are not numbers.</source><translation>{name} 已损坏：部分权重不是数值。</translation></message>
<message><source>{name} is larger than 1 MiB, the limit for a hints file.</source><translation>{name} 超过了提示文件 1 MiB 的大小上限。</translation></message>
<message><source>{name} is neither a folder nor a file name with a suffix such as .png.</source><translation>{name} 既不是文件夹，也不是带 .png 等后缀的文件名。</translation></message>
<message><source>{name} is not a Danqing project, or was saved again by another program; export it there as an image.</source><translation>{name} 不是丹青项目，或已被其他程序重新保存；请在该程序中将它导出为图像。</translation></message>
<message><source>{name} is not a label map: it should hold flat areas of the six class colours, or grey values 0 to 5.</source><translation>{name} 不是标签图：标签图应由六种类别颜色的平涂色块组成，或为 0 至 5 的灰度值。</translation></message>
<message><source>{name} is not a landscape project.</source><translation>{name} 不是山水项目。</translation></message>
<message><source>{name} is not an image in a format that Danqing reads.</source><translation>{name} 不是丹青能读取的图像格式。</translation></message>
<message><source>{name} is not valid JSON: {cause}.</source><translation>{name} 不是有效的 JSON：{cause}。</translation></message>
<message><source>{name} is too large for a canvas, whose limits are {side} pixels a side and {area} megapixels.</source><translation>{name} 太大，无法用作画布；画布每边最多 {side} 像素，总计最多 {area} 百万像素。</translation></message>
<message><source>{name} is too large for its format; choose PNG or TIFF.</source><translation>{name} 超出了该格式的尺寸上限；请选择 PNG 或 TIFF。</translation></message>
<message><source>{name} is {width} × {height} pixels, past the limit of {limit} megapixels.</source><translation>{name} 为 {width} × {height} 像素，超过了 {limit} 百万像素的上限。</translation></message>
<message><source>{name} must be a JSON list of at most {limit} hints.</source><translation>{name} 必须是 JSON 列表，且最多包含 {limit} 个颜色提示。</translation></message>
<message><source>{name} must end in .png, .tif, .jpg or .webp.</source><translation>{name} 必须以 .png、.tif、.jpg 或 .webp 结尾。</translation></message>
<message><source>{name} paints in one style only.</source><translation>{name} 只能画一种风格。</translation></message>
<message><source>{name} unpacks to far more than a project can hold.</source><translation>{name} 解压后远远超出项目应有的大小。</translation></message>
<message><source>{name} was made by a newer Danqing; upgrade to use it.</source><translation>{name} 由更新版本的丹青生成；请升级后使用。</translation></message>
<message><source>{name} was not made by a Danqing trainer.</source><translation>{name} 不是丹青的训练程序生成的。</translation></message>
<message><source>{name} would lose its transparency as a JPEG; choose PNG, TIFF or WebP.</source><translation>{name} 存为 JPEG 会丢失透明度；请选择 PNG、TIFF 或 WebP。</translation></message>
<message><source>{path} is damaged or is not the DINOv2-small encoder; remove it and run “danqing models fetch”, or choose another folder.</source><translation>{path} 已损坏，或不是 DINOv2-small 编码器；请删除它并运行“danqing models fetch”，或另选文件夹。</translation></message>
<message><source>“{name}” has unsaved work. Save it as a project?</source><translation>“{name}”有未保存的内容。要保存为项目吗？</translation></message>
</context>
</TS>
