<?xml version="1.0" encoding="utf-8"?>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
<name>danqing</name>
<message><source> A Photoshop file is the Layers choice in the export dialog.</source><translation>如需 Photoshop 文件，请在导出对话框中选择“图层”。</translation></message>
<message><source>&amp;Edit</source><translation>编辑(&amp;E)</translation></message>
<message><source>&amp;File</source><translation>文件(&amp;F)</translation></message>
<message><source>&amp;Help</source><translation>帮助(&amp;H)</translation></message>
<message><source>&amp;Model</source><translation>模型(&amp;M)</translation></message>
<message><source>&amp;Tools</source><translation>工具(&amp;T)</translation></message>
<message><source>&amp;View</source><translation>视图(&amp;V)</translation></message>
<message><source>1923, 1923-06 or 1923-06-14</source><translation>1923、1923-06 或 1923-06-14</translation></message>
<message><source>A 2× export prints this size at 300 ppi.</source><translation>按 2× 导出，即可以 300 ppi 印出此尺寸。</translation></message>
<message><source>A batch is still running. Stop it and quit?</source><translation>批量处理仍在进行。要停止并退出吗？</translation></message>
<message><source>A canvas can be up to {side} pixels a side and {area} megapixels.</source><translation>画布每边最多 {side} 像素，总计最多 {area} 百万像素。</translation></message>
<message><source>A dry brush skips; a wet one bleeds.</source><translation>干笔飞白，湿笔洇晕。</translation></message>
<message><source>A far hill stands behind all else, so it would be hidden there. Choose Near or Middle.</source><translation>远山在一切景物之后，画在那里会被遮住。请选择近景或中景。</translation></message>
<message><source>A landscape is painted at scale 1, 2 or 4, not {scale}.</source><translation>山水画只能按 1、2 或 4 倍绘制，不能按 {scale} 倍。</translation></message>
<message><source>A moustache or a shaven lip is a guess. If it is wrong, try Candidate 2.</source><translation>有无唇髭只是猜测。若不对，请试试候选 2。</translation></message>
<message><source>A near hill hides what is there. A middle one stands behind it, and a far one is only a wash.</source><translation>近山遮住原有的景物，中景的山立在其后，远山只是一抹淡染。</translation></message>
<message><source>A new line starts a new column</source><translation>换行即另起一列</translation></message>
<message><source>A painting in this style is damaged.</source><translation>此风格中的一幅画已损坏。</translation></message>
<message><source>A photo can have up to {limit} hints.</source><translation>一张照片最多可有 {limit} 个颜色提示。</translation></message>
<message><source>A print of one hue keeps that hue, and is not made grey.</source><translation>单色照片保留原有色调，不变成灰色。</translation></message>
<message><source>A region can have up to {limit} strokes and clicks.</source><translation>一个区域最多可有 {limit} 次涂画和点选。</translation></message>
<message><source>A sample appears here once the pictures are read.</source><translation>图片读取完毕后，这里会显示样张。</translation></message>
<message><source>A sample appears here soon after you start.</source><translation>开始后不久，这里会显示样张。</translation></message>
<message><source>A seal holds from 1 to {limit} characters.</source><translation>印章可刻 1 至 {limit} 个字。</translation></message>
<message><source>A small sRGB picture, marked as altered. It keeps its caption and credit, and no location.</source><translation>较小的 sRGB 图片，标明经过修改。保留图注和署名，不含位置信息。</translation></message>
<message><source>A style is made from 1 to {limit} pictures.</source><translation>一种风格可由 1 至 {limit} 幅图片制成。</translation></message>
<message><source>A trained brush, for any of the three styles above. Click again for Danqing's own.</source><translation>训练出的笔法，可用于上面三种风格。再点一次即恢复丹青自带的笔法。</translation></message>
<message><source>About Danqing</source><translation>关于丹青</translation></message>
<message><source>Actual Pixels</source><translation>实际像素</translation></message>
<message><source>Add Farther</source><translation>添加远层</translation></message>
<message><source>Add Files…</source><translation>添加文件…</translation></message>
<message><source>Add Folder…</source><translation>添加文件夹…</translation></message>
<message><source>Add Nearer</source><translation>添加近层</translation></message>
<message><source>Add some inputs and choose a folder for the results.</source><translation>请添加输入，并选择存放结果的文件夹。</translation></message>
<message><source>Add…</source><translation>添加…</translation></message>
<message><source>After</source><translation>处理后</translation></message>
<message><source>Aged silk</source><translation>旧绢</translation></message>
<message><source>Album Leaf</source><translation>册页</translation></message>
<message><source>All like this</source><translation>所有同类</translation></message>
<message><source>Also recolour photos that already have colour</source><translation>已是彩色的照片也重新上色</translation></message>
<message><source>An eye, nose or mouth was invented, so check the likeness.</source><translation>眼、鼻或口由模型虚构，请核对是否像本人。</translation></message>
<message><source>An inscription holds up to {limit} characters.</source><translation>题款最多 {limit} 个字。</translation></message>
<message><source>Any shape</source><translation>任意比例</translation></message>
<message><source>Any tree</source><translation>任意树种</translation></message>
<message><source>Arched bridge</source><translation>拱桥</translation></message>
<message><source>Archival derivative</source><translation>存档副本</translation></message>
<message><source>As layers: paper, colour, ink, inscription (PSD)</source><translation>分层：纸、色、墨、款印（PSD）</translation></message>
<message><source>At scale {scale} this painting would be over {area} megapixels; choose a smaller scale.</source><translation>按 {scale} 倍绘制，这幅画将超过 {area} 百万像素；请选择较小的倍数。</translation></message>
<message><source>Automatic</source><translation>自动</translation></message>
<message><source>Automatic contrast</source><translation>自动对比度</translation></message>
<message><source>Autosave failed: {reason}</source><translation>自动保存失败：{reason}</translation></message>
<message><source>Autumn</source><translation>秋色</translation></message>
<message><source>Autumn shore</source><translation>秋岸</translation></message>
<message><source>Axe-cut</source><translation>斧劈皴</translation></message>
<message><source>Back</source><translation>返回</translation></message>
<message><source>Back to Colouring</source><translation>返回上色</translation></message>
<message><source>Back to Mask</source><translation>退回蒙版</translation></message>
<message><source>Bamboo</source><translation>竹</translation></message>
<message><source>Bare tree</source><translation>枯树</translation></message>
<message><source>Batch</source><translation>批量处理</translation></message>
<message><source>Batches and the Command Line</source><translation>批处理与命令行</translation></message>
<message><source>Batch…</source><translation>批量处理…</translation></message>
<message><source>Before</source><translation>处理前</translation></message>
<message><source>Before / after</source><translation>原图 / 结果</translation></message>
<message><source>Before and after</source><translation>前后对比</translation></message>
<message><source>Black point</source><translation>黑场</translation></message>
<message><source>Block in rock, cloud or foliage. New rock joins the mountain it touches; cloud inside one is mist.</source><translation>铺出山石、云水或树叶。新的山石并入相接的山；山中的云即是雾。</translation></message>
<message><source>Blue</source><translation>蓝色</translation></message>
<message><source>Blue-green</source><translation>青绿</translation></message>
<message><source>Boats and Huts</source><translation>点景</translation></message>
<message><source>Both {first} and {second} match {name}.</source><translation>{first} 和 {second} 都与 {name} 匹配。</translation></message>
<message><source>Bottle green</source><translation>墨绿</translation></message>
<message><source>Bottom</source><translation>下</translation></message>
<message><source>Boy with a zither</source><translation>抱琴童子</translation></message>
<message><source>Bring Back</source><translation>恢复原画</translation></message>
<message><source>Bring Back the Scan</source><translation>恢复原图</translation></message>
<message><source>Bring Nearer</source><translation>拉近</translation></message>
<message><source>Bring back a faded print's contrast and colours.</source><translation>恢复褪色照片的对比度和颜色。</translation></message>
<message><source>Bring colour to an old photo</source><translation>为老照片添上颜色</translation></message>
<message><source>Broadleaf</source><translation>阔叶树</translation></message>
<message><source>Brown</source><translation>棕色</translation></message>
<message><source>Brush</source><translation>画笔</translation></message>
<message><source>Brush its rock in, or remove it.</source><translation>请用画笔标出其中的山石，或将其移除。</translation></message>
<message><source>Brush over a bad repair to bring the scan back there.</source><translation>涂抹修复不当之处，即可恢复该处的原图。</translation></message>
<message><source>Brush over an edit to bring back the original painting there.</source><translation>在修改处涂抹，即可恢复该处的原画。</translation></message>
<message><source>Brush over the damage first.</source><translation>请先涂抹破损处。</translation></message>
<message><source>Brush size</source><translation>画笔大小</translation></message>
<message><source>Brush to bring back the automatic colour.</source><translation>涂抹以恢复自动上的颜色。</translation></message>
<message><source>Brush to take all colour away.</source><translation>涂抹以去除所有颜色。</translation></message>
<message><source>Brush where the crowns go, and trees like this painting's own grow there.</source><translation>在树冠的位置涂抹，那里便长出与此画相仿的树。</translation></message>
<message><source>Brushed repair</source><translation>涂抹修复</translation></message>
<message><source>Buildings, boats or people</source><translation>屋宇、舟船或人物</translation></message>
<message><source>By height</source><translation>按高低</translation></message>
<message><source>Cancel</source><translation>取消</translation></message>
<message><source>Cancel Download</source><translation>取消下载</translation></message>
<message><source>Cancel Export</source><translation>取消导出</translation></message>
<message><source>Candidate {number}</source><translation>候选 {number}</translation></message>
<message><source>Candidates</source><translation>候选</translation></message>
<message><source>Caption</source><translation>图注</translation></message>
<message><source>Caption, Credit and Date</source><translation>图注、署名和日期</translation></message>
<message><source>Caption, Credit and Date…</source><translation>图注、署名和日期…</translation></message>
<message><source>Carving</source><translation>刻法</translation></message>
<message><source>Change</source><translation>调整</translation></message>
<message><source>Change This Style…</source><translation>修改此风格…</translation></message>
<message><source>Character size</source><translation>字号</translation></message>
<message><source>Characters in a column</source><translation>每列字数</translation></message>
<message><source>Choose Another Name</source><translation>换一个名称</translation></message>
<message><source>Choose Colour…</source><translation>选择颜色…</translation></message>
<message><source>Choose Encoder Folder…</source><translation>选择编码器文件夹…</translation></message>
<message><source>Choose Paintings…</source><translation>选择画作…</translation></message>
<message><source>Choose a colour and click a thing. Shift-click adds, right-click takes away.</source><translation>先选颜色，再点击一件东西。按住 Shift 点击可添加，右键点击可去掉。</translation></message>
<message><source>Choose a folder of masks, or have the dust and scratches found.</source><translation>请选择蒙版文件夹，或勾选查找灰尘和划痕。</translation></message>
<message><source>Choose a folder of two or more paintings by one hand, scanned so that single strokes show. Danqing learns how its ink lies on the paper, wet or dry, in about 20 minutes. You can work meanwhile.</source><translation>请选择一个文件夹，内有同一画家的两幅以上作品，扫描须能看清单笔。丹青约用 20 分钟学习其墨色的干湿浓淡，其间您可以照常工作。</translation></message>
<message><source>Choose a recipe, or open a photo and give it the steps that all should have.</source><translation>请选择配方，或先打开一张照片，为它加上所有照片都要用的步骤。</translation></message>
<message><source>Choose a size</source><translation>选择尺寸</translation></message>
<message><source>Choose for</source><translation>选择部位</translation></message>
<message><source>Choose one or a few paintings</source><translation>选择一幅或几幅画作</translation></message>
<message><source>Choose one, and click where it stands. Drag it to move it, or a corner to scale it.</source><translation>选一种，点击安放。拖动可移动，拖动角点可缩放。</translation></message>
<message><source>Choose…</source><translation>选择…</translation></message>
<message><source>Clear</source><translation>清空</translation></message>
<message><source>Clear Mask</source><translation>清除蒙版</translation></message>
<message><source>Click a false mark to take it out, or drag to rub out part of one.</source><translation>单击误标之处可整块去掉，拖动则只擦去一部分。</translation></message>
<message><source>Click a mountain, a tree or anything on them. Drag it to move it, or a corner to scale it.</source><translation>点选山、树或其上的景物。拖动可移动，拖动角点可缩放。</translation></message>
<message><source>Click a mountain, a tree, a boat or a hut to draw it another way. The rest stays as it is.</source><translation>点击一座山、一棵树、一条船或一间屋，换一种画法。其余不变。</translation></message>
<message><source>Click a sound spot to copy from, then brush over the damage. Right-click to choose another.</source><translation>先点击完好处取样，再涂抹损伤。右键可重新取样。</translation></message>
<message><source>Click a tree, and again for its grove, or draw round anything. A blue line shows the grove or mountain that the next click would add. The right button deselects.</source><translation>点击选中一棵树，再点一次选中整片树丛，也可随意圈选。蓝线标出下一次点击将加选的树丛或山体。右键可取消选中。</translation></message>
<message><source>Click an area of this layer to fill it with rock, cloud or foliage.</source><translation>点击本层的一块区域，填以山石、云水或树叶。</translation></message>
<message><source>Click rock, cloud or foliage to paint more of it, on its own layer.</source><translation>点击山石、云水或树叶，即可在它所在的图层上接着画。</translation></message>
<message><source>Click to take a colour from the picture.</source><translation>点击以从图中取色。</translation></message>
<message><source>Click trees to give them this foliage and kind, in that grove or all through the selection.</source><translation>点击树木，把这一丛或整个选区换成所选的叶色与树种。</translation></message>
<message><source>Clockwise, in degrees.</source><translation>顺时针，单位为度。</translation></message>
<message><source>Clone and Heal</source><translation>仿制与修补</translation></message>
<message><source>Clone stroke</source><translation>仿制笔画</translation></message>
<message><source>Cloud and water</source><translation>云水</translation></message>
<message><source>Colorize</source><translation>上色</translation></message>
<message><source>Colorize This Photo</source><translation>为这张照片上色</translation></message>
<message><source>Colorize and Export</source><translation>上色并导出</translation></message>
<message><source>Colorize needs the {repo} encoder ({megabytes} MB), and it could not be downloaded ({cause}). Connect and try again, or set HF_ENDPOINT to a mirror of Hugging Face. Or run “danqing models fetch --to FOLDER” on a connected machine and choose that folder here (on the command line, with --encoder FOLDER). The duller colorize-global and colorize-dense models need no download.</source><translation>上色需要 {repo} 编码器（{megabytes} MB），但无法下载：{cause}。请联网后重试，或将 HF_ENDPOINT 设为 Hugging Face 的镜像站。也可以在联网的电脑上运行“danqing models fetch --to FOLDER”，再在这里选择该文件夹（命令行用 --encoder FOLDER）。色彩较平淡的 colorize-global 和 colorize-dense 模型无需下载。</translation></message>
<message><source>Colorizing…</source><translation>正在上色…</translation></message>
<message><source>Colour</source><translation>上色</translation></message>
<message><source>Colour Brush</source><translation>上色画笔</translation></message>
<message><source>Colour Eraser</source><translation>颜色橡皮</translation></message>
<message><source>Colour Lasso</source><translation>上色套索</translation></message>
<message><source>Colour a thing</source><translation>给物体上色</translation></message>
<message><source>Colour an Object</source><translation>点选上色</translation></message>
<message><source>Colour strength</source><translation>设色浓淡</translation></message>
<message><source>Cool</source><translation>冷色</translation></message>
<message><source>Cool foliage</source><translation>绿叶</translation></message>
<message><source>Cool foliage (summer)</source><translation>绿叶（夏）</translation></message>
<message><source>Cool foliage hue</source><translation>绿叶色相</translation></message>
<message><source>Copy Result</source><translation>复制结果</translation></message>
<message><source>Copy Selection</source><translation>复制所选内容</translation></message>
<message><source>Copying…</source><translation>正在复制…</translation></message>
<message><source>Corrected reading</source><translation>更正识别</translation></message>
<message><source>Cover the damage and a little beyond it.</source><translation>涂满破损处，并稍稍超出一点。</translation></message>
<message><source>Covered boat</source><translation>篷船</translation></message>
<message><source>Cream paper</source><translation>米色宣</translation></message>
<message><source>Credit</source><translation>署名</translation></message>
<message><source>Crop and Straighten</source><translation>裁剪与拉直</translation></message>
<message><source>Crop and rotate</source><translation>裁剪与旋转</translation></message>
<message><source>Crop, Negatives and Tone</source><translation>裁剪、底片与影调</translation></message>
<message><source>Cut</source><translation>剪切</translation></message>
<message><source>DDColor: other people's weights, a large download</source><translation>DDColor：第三方权重，下载量大</translation></message>
<message><source>Dab where the crown goes, and the trunk finds the ground. Drag for a wood.</source><translation>在树冠处点一笔，树干自会落地。拖动成林。</translation></message>
<message><source>Damage is looked for only inside the crop.</source><translation>只在裁剪范围内查找损伤。</translation></message>
<message><source>Danqing 0.1 painted this, so all of it is painted anew. Undo brings it back.</source><translation>此画由丹青 0.1 绘制，因此整幅重绘。撤销即可恢复。</translation></message>
<message><source>Danqing 0.1 painted this, so larger sizes are only stretched. Layers, or no paper, paint it anew.</source><translation>此画由丹青 0.1 所绘，更大的尺寸只是拉伸放大。分层或不带纸导出时会重新绘制。</translation></message>
<message><source>Danqing Help</source><translation>丹青帮助</translation></message>
<message><source>Danqing closed with unsaved work on {names}, last changed {time}. Recover it?</source><translation>丹青关闭时 {names} 尚未保存，最后修改于 {time}。要恢复吗？</translation></message>
<message><source>Danqing {version}. The code is MIT licensed; the bundled weights are for non-commercial use. Photos never leave this machine.</source><translation>丹青 {version}。代码采用 MIT 许可；内置权重仅限非商业用途。照片绝不会离开本机。</translation></message>
<message><source>Danqing's own brush</source><translation>丹青自带的笔法</translation></message>
<message><source>Dark</source><translation>深色</translation></message>
<message><source>Darkness</source><translation>浓淡</translation></message>
<message><source>Date taken</source><translation>拍摄日期</translation></message>
<message><source>Delete</source><translation>删除</translation></message>
<message><source>Delete All Regions</source><translation>删除所有区域</translation></message>
<message><source>Delete Region</source><translation>删除区域</translation></message>
<message><source>Deselect</source><translation>取消选择</translation></message>
<message><source>Device</source><translation>设备</translation></message>
<message><source>Discard</source><translation>放弃</translation></message>
<message><source>Discard this training? Styles that you have used are kept.</source><translation>放弃这次训练？已使用过的风格会保留。</translation></message>
<message><source>Discard your corrections?</source><translation>要放弃您的修正吗？</translation></message>
<message><source>Dismiss</source><translation>关闭</translation></message>
<message><source>Distance</source><translation>远近</translation></message>
<message><source>Done</source><translation>完成</translation></message>
<message><source>Double-click a row to correct it.</source><translation>双击某一行即可打开修改。</translation></message>
<message><source>Downloading {name}, once only…</source><translation>正在下载 {name}，仅需一次…</translation></message>
<message><source>Drag down a mountain, from the lip of the fall to its pool.</source><translation>沿山体向下拖动，从水口画到水潭。</translation></message>
<message><source>Drag the marks to set the levels. Drag the line to bend it; right-click removes a point.</source><translation>拖动三角标记设定色阶。拖动线条使其弯曲；右键单击删除控制点。</translation></message>
<message><source>Drag the points onto the eyes, the tip of the nose and the corners of the mouth. To add a face, drag from between its eyes to its mouth; to remove one, right-click it.</source><translation>把各点拖到双眼、鼻尖和两个嘴角。要添加人脸，从两眼之间拖到嘴；要删除，右键单击它。</translation></message>
<message><source>Drag to crop. Right-drag along a level or upright line to straighten.</source><translation>拖动以裁剪；右键沿直线拖动以拉直。</translation></message>
<message><source>Draw</source><translation>绘制</translation></message>
<message><source>Draw a Landscape Instead</source><translation>改为自己画山水</translation></message>
<message><source>Draw a ridge line, and a hill in this painting's brushwork stands beneath it.</source><translation>画一条山脊线，其下便以此画的笔法立起一座山。</translation></message>
<message><source>Draw a ridge line, and a mountain stands beneath it. Begin with bare paper, or change one of these.</source><translation>勾一条山脊线，山便立于其下。从白纸开始，或改一幅现成的。</translation></message>
<message><source>Draw a ridge line, and a mountain stands beneath it. Draw lower on the paper for nearer ones. The right button erases.</source><translation>勾一条山脊线，山便立于其下。画得越低，山越近。右键擦除。</translation></message>
<message><source>Draw everything another way (N)</source><translation>整幅换一种画法 (N)</translation></message>
<message><source>Draw roughly round a thing: the line moves to its edges.</source><translation>大致圈出物体，线条会贴合它的边缘。</translation></message>
<message><source>Draw round a region, then drag it, or a corner. Other tools then paint only inside it.</source><translation>圈出一块区域，再拖动它或其角点。其他工具此后只在选区内作画。</translation></message>
<message><source>Draw round a shape to fill it with rock, cloud or foliage.</source><translation>圈出形状，填以山石、云水或树叶。</translation></message>
<message><source>Drawing candidates…</source><translation>正在生成候选…</translation></message>
<message><source>Drawn</source><translation>手绘</translation></message>
<message><source>Duplicate</source><translation>创建副本</translation></message>
<message><source>Dust and scratches</source><translation>灰尘与划痕</translation></message>
<message><source>Earthy</source><translation>土色</translation></message>
<message><source>Edit a Painting</source><translation>修改画作</translation></message>
<message><source>Edit a Painting Instead</source><translation>改为修改现成的画作</translation></message>
<message><source>Edit to change</source><translation>要调整的修改</translation></message>
<message><source>Erase</source><translation>擦除</translation></message>
<message><source>Erase to grey</source><translation>擦成灰色</translation></message>
<message><source>Erased to grey</source><translation>已擦成灰色</translation></message>
<message><source>Eraser</source><translation>橡皮</translation></message>
<message><source>Everywhere</source><translation>通用</translation></message>
<message><source>Export</source><translation>导出</translation></message>
<message><source>Export All Prints…</source><translation>导出全部照片…</translation></message>
<message><source>Export Layout for Other Programs…</source><translation>导出布局稿供其他程序使用…</translation></message>
<message><source>Export Layout…</source><translation>导出布局稿…</translation></message>
<message><source>Export as It Is</source><translation>按现状导出</translation></message>
<message><source>Export at {times}× for Print…</source><translation>以 {times}× 导出供打印…</translation></message>
<message><source>Exports and Recipes</source><translation>导出与配方</translation></message>
<message><source>Export…</source><translation>导出…</translation></message>
<message><source>Extend Canvas…</source><translation>扩展画布…</translation></message>
<message><source>Eye on the left</source><translation>左侧的眼睛</translation></message>
<message><source>Eye on the right</source><translation>右侧的眼睛</translation></message>
<message><source>Eyedropper</source><translation>吸管</translation></message>
<message><source>Face Points</source><translation>五官定位点</translation></message>
<message><source>Face {number}: {feature}</source><translation>人脸 {number}：{feature}</translation></message>
<message><source>Faces</source><translation>人脸</translation></message>
<message><source>Faces found: {count}. To check them or add one, choose the Face Points tool (F).</source><translation>找到 {count} 张人脸。要核对或添加，请选用“五官定位点”工具（F）。</translation></message>
<message><source>Failed</source><translation>失败</translation></message>
<message><source>Far</source><translation>远景</translation></message>
<message><source>Far hill</source><translation>远山</translation></message>
<message><source>Farther layers are paler, and the farthest are a wash with no outline.</source><translation>越远越淡，最远处只渲染、不勾线。</translation></message>
<message><source>Feature</source><translation>五官</translation></message>
<message><source>File</source><translation>文件</translation></message>
<message><source>Files</source><translation>文件</translation></message>
<message><source>Fill</source><translation>填充</translation></message>
<message><source>Find Damage</source><translation>查找损伤</translation></message>
<message><source>Find Faces Again</source><translation>重新查找人脸</translation></message>
<message><source>Find Prints</source><translation>分出各张照片</translation></message>
<message><source>Find and remove dust and scratches</source><translation>查找并去除灰尘和划痕</translation></message>
<message><source>Find, crop and straighten each print on this scan.</source><translation>找出这幅扫描上的每张照片，并裁剪、拉直。</translation></message>
<message><source>Finding damage needs the {repo} encoder ({megabytes} MB), and it could not be downloaded ({cause}). Connect and try again, or run “danqing models fetch --to FOLDER” on a connected machine and choose that folder here (on the command line, with --encoder FOLDER). A brushed mask is repaired without it.</source><translation>查找损伤需要 {repo} 编码器（{megabytes} MB），但未能下载（{cause}）。请联网后重试，或在联网的电脑上运行“danqing models fetch --to FOLDER”，再在此选择该文件夹（命令行用 --encoder FOLDER）。修复手涂的蒙版不需要它。</translation></message>
<message><source>Finished.</source><translation>已完成。</translation></message>
<message><source>Fir</source><translation>杉</translation></message>
<message><source>Fishing skiff</source><translation>渔舟</translation></message>
<message><source>Fit to Window</source><translation>适合窗口</translation></message>
<message><source>Flip</source><translation>翻转</translation></message>
<message><source>Flip Before / After</source><translation>切换原图 / 结果</translation></message>
<message><source>Flip Horizontally</source><translation>水平翻转</translation></message>
<message><source>Flip Vertically</source><translation>垂直翻转</translation></message>
<message><source>Folder for results</source><translation>结果文件夹</translation></message>
<message><source>Folder of masks or hints</source><translation>蒙版或提示文件夹</translation></message>
<message><source>Foliage colour</source><translation>树叶设色</translation></message>
<message><source>Follow the System</source><translation>跟随系统</translation></message>
<message><source>Fonts</source><translation>字体</translation></message>
<message><source>Font…</source><translation>字体…</translation></message>
<message><source>For sharing</source><translation>分享选项</translation></message>
<message><source>Format</source><translation>格式</translation></message>
<message><source>Freehand foliage</source><translation>写意点叶</translation></message>
<message><source>From a Painting…</source><translation>修改一幅画…</translation></message>
<message><source>From a research paper: paints the layout in one style</source><translation>论文模型：以单一风格绘出布局稿</translation></message>
<message><source>From far to near</source><translation>由远及近</translation></message>
<message><source>Full size</source><translation>原尺寸</translation></message>
<message><source>Full size and depth, with all of the scan's metadata, including any location.</source><translation>保留原尺寸、位深和扫描件的全部元数据，包括位置信息。</translation></message>
<message><source>Green</source><translation>绿色</translation></message>
<message><source>Grey</source><translation>灰色</translation></message>
<message><source>Guide to This Workspace</source><translation>本工作区指南（英文）</translation></message>
<message><source>Guides</source><translation>指南（英文）</translation></message>
<message><source>Handscroll</source><translation>手卷</translation></message>
<message><source>Hanging Scroll</source><translation>立轴</translation></message>
<message><source>Height</source><translation>高度</translation></message>
<message><source>Hemp-fibre</source><translation>披麻皴</translation></message>
<message><source>High peak</source><translation>高峰</translation></message>
<message><source>Higher finds fainter damage, and may also mark fine detail that belongs to the photo.</source><translation>调高可找到更淡的损伤，但也可能误标照片本身的细节。</translation></message>
<message><source>Higher on the paper is farther</source><translation>位置越高越远</translation></message>
<message><source>Hills stand in water</source><translation>山脚临水</translation></message>
<message><source>Hint {number} in {name} has a wrong “{key}”: {cause}.</source><translation>{name} 中第 {number} 个提示的“{key}”有误：{cause}。</translation></message>
<message><source>Hint {number} in {name} is at ({x}, {y}), outside the photo's {width} × {height} pixels.</source><translation>{name} 中第 {number} 个提示位于 ({x}, {y})，超出了照片的 {width} × {height} 像素范围。</translation></message>
<message><source>Hint {number} in {name} needs numbers for “x” and “y”, and a “color” such as “#aa3322”.</source><translation>{name} 中第 {number} 个提示的“x”和“y”应为数字，“color”应形如“#aa3322”。</translation></message>
<message><source>How dark the hill or the tree is.</source><translation>山或树的墨色浓淡。</translation></message>
<message><source>How many leaves turn, and how brightly.</source><translation>多少叶子变色，以及颜色多鲜艳。</translation></message>
<message><source>How much a click takes: a sleeve, the coat, or the person (, and .)</source><translation>一次点击选多大：袖子、外套或整个人（, 和 . 键）</translation></message>
<message><source>How the painting was read</source><translation>画作的识读结果</translation></message>
<message><source>Images</source><translation>图像</translation></message>
<message><source>Images and projects</source><translation>图像和项目</translation></message>
<message><source>Import…</source><translation>导入…</translation></message>
<message><source>In the new style</source><translation>新风格</translation></message>
<message><source>Indigo</source><translation>靛蓝</translation></message>
<message><source>Ink</source><translation>水墨</translation></message>
<message><source>Ink Brush</source><translation>墨笔</translation></message>
<message><source>Ink foliage</source><translation>墨叶</translation></message>
<message><source>Inputs</source><translation>输入</translation></message>
<message><source>Inscription</source><translation>题款</translation></message>
<message><source>Inscriptions and seals are left alone. An export's metadata says that it was altered.</source><translation>题跋和印章保持不动。导出图片的元数据会注明已修改。</translation></message>
<message><source>JPEG quality</source><translation>JPEG 质量</translation></message>
<message><source>Job</source><translation>任务</translation></message>
<message><source>Keep Its Colours</source><translation>保留原色</translation></message>
<message><source>Keep This Style</source><translation>保留此风格</translation></message>
<message><source>Keep sepia</source><translation>保留棕褐色调</translation></message>
<message><source>Keep the brush's centre on the thing: the colour stops at its edges.</source><translation>让画笔中心留在物体上，颜色会止于它的边缘。</translation></message>
<message><source>Kept from an earlier run</source><translation>沿用上次的结果</translation></message>
<message><source>Keys</source><translation>快捷键</translation></message>
<message><source>Khaki</source><translation>卡其</translation></message>
<message><source>Kind of tree</source><translation>树种</translation></message>
<message><source>Landscape</source><translation>山水</translation></message>
<message><source>Larger</source><translation>放大</translation></message>
<message><source>Larger Brush</source><translation>加大画笔</translation></message>
<message><source>Larger Region</source><translation>扩大区域</translation></message>
<message><source>Larger sizes are the same picture, with finer brushwork.</source><translation>放大后仍是同一幅画，笔墨更精细。</translation></message>
<message><source>Lasso Fill</source><translation>套索填充</translation></message>
<message><source>Layer {number}</source><translation>图层 {number}</translation></message>
<message><source>Layers</source><translation>图层</translation></message>
<message><source>Layout</source><translation>布局稿</translation></message>
<message><source>Left</source><translation>左</translation></message>
<message><source>Levels and curve</source><translation>色阶与曲线</translation></message>
<message><source>Light</source><translation>浅色</translation></message>
<message><source>Light crimson</source><translation>浅绛</translation></message>
<message><source>Likeliest</source><translation>最可能</translation></message>
<message><source>Likely</source><translation>可能</translation></message>
<message><source>Load Hints…</source><translation>载入提示…</translation></message>
<message><source>Load Mask…</source><translation>载入蒙版…</translation></message>
<message><source>Load Weights…</source><translation>载入权重…</translation></message>
<message><source>Lock {name}</source><translation>锁定{name}</translation></message>
<message><source>Long river</source><translation>长河</translation></message>
<message><source>Longer side</source><translation>长边</translation></message>
<message><source>Looking for damage…</source><translation>正在查找损伤…</translation></message>
<message><source>Looking for faces…</source><translation>正在查找人脸…</translation></message>
<message><source>Looking for prints…</source><translation>正在分出各张照片…</translation></message>
<message><source>Madder red</source><translation>茜红</translation></message>
<message><source>Makes blacks, greys and whites neutral, so that the print's own colours come back.</source><translation>让黑、灰、白恢复中性，找回照片原有的颜色。</translation></message>
<message><source>Making the style…</source><translation>正在制作风格…</translation></message>
<message><source>Map of invented pixels</source><translation>补绘像素图</translation></message>
<message><source>Marks were removed unattended. Check fine light lines, such as chains and wires.</source><translation>已自动去除痕迹，未经人工确认。请检查项链、电线等浅色细线。</translation></message>
<message><source>Mask</source><translation>蒙版</translation></message>
<message><source>Match the surrounding tone</source><translation>匹配周围色调</translation></message>
<message><source>Matched to the photos by name</source><translation>按文件名与照片对应</translation></message>
<message><source>Mauve</source><translation>藕紫</translation></message>
<message><source>Mend a damaged photo</source><translation>修复破损的照片</translation></message>
<message><source>Mi dots</source><translation>米点皴</translation></message>
<message><source>Middle</source><translation>中景</translation></message>
<message><source>Middle hill</source><translation>中景山</translation></message>
<message><source>Midtones</source><translation>中间调</translation></message>
<message><source>Mirror the source</source><translation>镜像取样</translation></message>
<message><source>Misty gorge</source><translation>烟峡</translation></message>
<message><source>More</source><translation>更多</translation></message>
<message><source>Most of {name} differs from the map of {painting}; edit the map that “danqing label” makes of it.</source><translation>{name} 的大部分与 {painting} 的标签图不同；请修改“danqing label”为它生成的标签图。</translation></message>
<message><source>Most social networks and messengers delete a picture's metadata.</source><translation>多数社交网站和聊天软件会删除图片的元数据。</translation></message>
<message><source>Mount</source><translation>裱边</translation></message>
<message><source>Mountain</source><translation>山</translation></message>
<message><source>Mouse and pen</source><translation>鼠标与笔</translation></message>
<message><source>Mouth</source><translation>嘴</translation></message>
<message><source>Move</source><translation>移动</translation></message>
<message><source>Name</source><translation>名称</translation></message>
<message><source>Near</source><translation>近景</translation></message>
<message><source>Near hill</source><translation>近山</translation></message>
<message><source>Negative</source><translation>底片反转</translation></message>
<message><source>Neutral foliage (ink)</source><translation>墨叶（水墨）</translation></message>
<message><source>Never copy</source><translation>不取用</translation></message>
<message><source>New Landscape</source><translation>新建山水</translation></message>
<message><source>Next Variation</source><translation>整幅换一稿</translation></message>
<message><source>No damage was found. A higher sensitivity finds fainter marks.</source><translation>未发现损伤。调高灵敏度可找到更淡的痕迹。</translation></message>
<message><source>No face was found at the damage, so it was filled from its surroundings.</source><translation>损伤处未发现人脸，已根据周围内容填补。</translation></message>
<message><source>No font on this computer has {characters}. Install a Chinese font, or choose a font file.</source><translation>这台电脑上没有包含 {characters} 的字体。请安装中文字体，或选择一个字体文件。</translation></message>
<message><source>No leaves were found in the selection, so nothing has changed.</source><translation>选区中没有找到树叶，因此未作改动。</translation></message>
<message><source>No painting has the name of {name}.</source><translation>没有与 {name} 同名的画作。</translation></message>
<message><source>No region colours that spot, so there is nothing to take away.</source><translation>该处不属于任何区域，没有可去除的内容。</translation></message>
<message><source>No seal was found in this picture. Use a red or black impression on light paper.</source><translation>这张图片中没有找到印章。请使用浅色纸上的红色或黑色印迹。</translation></message>
<message><source>No separate prints were found. They need straight edges, and some plain lid around them.</source><translation>未找到单独的照片。照片须有直边，四周须露出一些素色盖板。</translation></message>
<message><source>Non-commercial use only</source><translation>仅限非商业用途</translation></message>
<message><source>None yet</source><translation>尚无</translation></message>
<message><source>Nose</source><translation>鼻子</translation></message>
<message><source>Nothing else like this was found. Shift-click the others to add them.</source><translation>没有找到其他相似的物体。可按住 Shift 单击来添加。</translation></message>
<message><source>Nothing has been done to this scan yet.</source><translation>尚未对这张扫描件做任何处理。</translation></message>
<message><source>Nothing yet</source><translation>暂无</translation></message>
<message><source>OK</source><translation>确定</translation></message>
<message><source>Ochre</source><translation>土黄</translation></message>
<message><source>Old paper</source><translation>旧纸</translation></message>
<message><source>Open Recent</source><translation>最近打开</translation></message>
<message><source>Open a Photo…</source><translation>打开照片…</translation></message>
<message><source>Open or drop a grey or sepia photo. Danqing colours it; click anything to give it another colour.</source><translation>打开或拖入一张黑白或棕褐色照片，丹青会为它上色；点击任意物体可更改其颜色。</translation></message>
<message><source>Open or drop a photo. Find Damage marks dust and cracks; brush over the rest, and press Repair.</source><translation>打开或拖入照片。“查找损伤”会标出灰尘和裂痕；其余的用画笔涂上，再按“修复”。</translation></message>
<message><source>Opening…</source><translation>正在打开…</translation></message>
<message><source>Open…</source><translation>打开…</translation></message>
<message><source>Orange</source><translation>橙色</translation></message>
<message><source>Other Paper Tone…</source><translation>其他纸色…</translation></message>
<message><source>Other Size…</source><translation>其他尺寸…</translation></message>
<message><source>Other weights, {model}, painted this, so all of it is painted anew. Undo brings it back.</source><translation>此画由另一套权重 {model} 绘制，因此整幅重绘。撤销即可恢复。</translation></message>
<message><source>Outcome</source><translation>结果</translation></message>
<message><source>Outlining the tree…</source><translation>正在勾出这棵树…</translation></message>
<message><source>Overwrite existing results</source><translation>覆盖已有结果</translation></message>
<message><source>Page {number} of {count}</source><translation>第 {number} 页，共 {count} 页</translation></message>
<message><source>Pagoda</source><translation>塔</translation></message>
<message><source>Paint It Another Way</source><translation>换一种画法</translation></message>
<message><source>Painting a sample…</source><translation>正在绘制样张…</translation></message>
<message><source>Paint a Chinese landscape</source><translation>画一幅中国山水</translation></message>
<message><source>Paint with the brushwork of your own paintings, or of any that you admire.</source><translation>用您自己的画作或您欣赏的画作的笔墨来作画。</translation></message>
<message><source>Painting</source><translation>画作</translation></message>
<message><source>Painting Only</source><translation>只看画作</translation></message>
<message><source>Painting finer brushwork…</source><translation>正在绘制更细的笔墨…</translation></message>
<message><source>Painting stays inside the selection.</source><translation>只在选区内作画。</translation></message>
<message><source>Painting…</source><translation>正在作画…</translation></message>
<message><source>Palette</source><translation>配色</translation></message>
<message><source>Pan</source><translation>平移</translation></message>
<message><source>Paper</source><translation>纸底</translation></message>
<message><source>Paper tone</source><translation>纸色</translation></message>
<message><source>Part</source><translation>局部</translation></message>
<message><source>Part of a landscape, copied in Danqing</source><translation>在丹青中复制的山水局部</translation></message>
<message><source>Paste</source><translation>粘贴</translation></message>
<message><source>Paste as New Picture</source><translation>粘贴为新图片</translation></message>
<message><source>Pasted picture</source><translation>粘贴的图片</translation></message>
<message><source>Pavilion</source><translation>亭</translation></message>
<message><source>Photo</source><translation>照片</translation></message>
<message><source>Pick Subject</source><translation>拾取景物</translation></message>
<message><source>Picture {number}</source><translation>图片 {number}</translation></message>
<message><source>Pictures</source><translation>图片</translation></message>
<message><source>Pictures in “{name}”: {count}.</source><translation>“{name}”中有 {count} 幅图片。</translation></message>
<message><source>Pine</source><translation>松</translation></message>
<message><source>Pink</source><translation>粉色</translation></message>
<message><source>Plank bridge</source><translation>板桥</translation></message>
<message><source>Prepare</source><translation>整理</translation></message>
<message><source>Preparing outlines…</source><translation>正在准备轮廓…</translation></message>
<message><source>Print size</source><translation>打印尺寸</translation></message>
<message><source>Print the caption and credit below it</source><translation>在图片下方印上图注和署名</translation></message>
<message><source>Progress</source><translation>进度</translation></message>
<message><source>Proportions</source><translation>比例</translation></message>
<message><source>Purple</source><translation>紫色</translation></message>
<message><source>Queue</source><translation>队列</translation></message>
<message><source>Quit</source><translation>退出</translation></message>
<message><source>Read as: {parts}. If that is wrong, say what it is:</source><translation>识读为：{parts}。若有误，请指明它是：</translation></message>
<message><source>Reading a painting needs the {repo} encoder ({megabytes} MB), and it could not be downloaded ({cause}). Connect and try again, or set HF_ENDPOINT to a mirror of Hugging Face.</source><translation>识读画作需要 {repo} 编码器（{megabytes} MB），但无法下载（{cause}）。请联网后重试，或将 HF_ENDPOINT 设为 Hugging Face 的镜像。</translation></message>
<message><source>Reading the paintings…</source><translation>正在读取画作…</translation></message>
<message><source>Reading the painting…</source><translation>正在识读画作…</translation></message>
<message><source>Reading… {count} to go</source><translation>正在识读…还剩 {count} 幅</translation></message>
<message><source>Recipe</source><translation>配方</translation></message>
<message><source>Recipes</source><translation>配方</translation></message>
<message><source>Recolour</source><translation>重新上色</translation></message>
<message><source>Recover</source><translation>恢复</translation></message>
<message><source>Red</source><translation>红色</translation></message>
<message><source>Red on white</source><translation>朱文</translation></message>
<message><source>Redo</source><translation>重做</translation></message>
<message><source>Regions</source><translation>区域</translation></message>
<message><source>Remove</source><translation>移除</translation></message>
<message><source>Remove Layer</source><translation>删除图层</translation></message>
<message><source>Remove Reference</source><translation>移除参考照片</translation></message>
<message><source>Remove This Style</source><translation>移除此风格</translation></message>
<message><source>Remove colour cast</source><translation>去除偏色</translation></message>
<message><source>Remove “{name}” from your styles? Projects that use it keep their copy.</source><translation>要从您的风格中移除“{name}”吗？使用它的项目仍保留各自的副本。</translation></message>
<message><source>Repair</source><translation>修复</translation></message>
<message><source>Repair Again by These Points</source><translation>按这些点重新修复</translation></message>
<message><source>Repair and Export</source><translation>修复并导出</translation></message>
<message><source>Repair as each stroke ends</source><translation>每画一笔即修复</translation></message>
<message><source>Repairing…</source><translation>正在修复…</translation></message>
<message><source>Repairs</source><translation>修复</translation></message>
<message><source>Replace</source><translation>替换</translation></message>
<message><source>Report: {path}</source><translation>报告：{path}</translation></message>
<message><source>Reset</source><translation>重置</translation></message>
<message><source>Restore with a recipe</source><translation>按配方修复</translation></message>
<message><source>Resume</source><translation>继续</translation></message>
<message><source>Right</source><translation>右</translation></message>
<message><source>Right button</source><translation>右键</translation></message>
<message><source>Right-click a false mark to take it out. Brush over what was missed.</source><translation>右键单击误标之处，即可整块去掉。漏掉的损伤请用画笔涂上。</translation></message>
<message><source>Rock</source><translation>山石</translation></message>
<message><source>Rock is left clear. Brush over what was read wrongly. Scroll to zoom, and hold Space to drag.</source><translation>山石不着色。识读有误之处，请用画笔涂改。滚动可缩放，按住空格键可拖动。</translation></message>
<message><source>Rotate Left</source><translation>向左旋转</translation></message>
<message><source>Rotate Right</source><translation>向右旋转</translation></message>
<message><source>Rub out marks that are not damage.</source><translation>擦去并非损伤的标记。</translation></message>
<message><source>Rub out rock and trees on this layer. Begin on an ink line, a fall, a boat or a hut to take those away.</source><translation>擦去本层的山石和树。从墨线、瀑布、舟或屋上起笔，则去掉它们。</translation></message>
<message><source>SAM 2.1 is no longer on this machine; run “danqing models fetch”.</source><translation>本机上已没有 SAM 2.1；请运行“danqing models fetch”。</translation></message>
<message><source>Sailing boat</source><translation>帆船</translation></message>
<message><source>Same as each input</source><translation>与各输入文件相同</translation></message>
<message><source>Sample</source><translation>示例</translation></message>
<message><source>Sample stroke</source><translation>笔触示例</translation></message>
<message><source>Saturation</source><translation>饱和度</translation></message>
<message><source>Save</source><translation>保存</translation></message>
<message><source>Save Hints…</source><translation>保存提示…</translation></message>
<message><source>Save Mask…</source><translation>保存蒙版…</translation></message>
<message><source>Save Project</source><translation>保存项目</translation></message>
<message><source>Save Project As…</source><translation>项目另存为…</translation></message>
<message><source>Save Recipe…</source><translation>保存配方…</translation></message>
<message><source>Save Style</source><translation>保存风格</translation></message>
<message><source>Save Under Another Name…</source><translation>另存为其他名称…</translation></message>
<message><source>Saved with the photo</source><translation>随照片保存</translation></message>
<message><source>Saved {name}</source><translation>已保存 {name}</translation></message>
<message><source>Saving {name}…</source><translation>正在保存 {name}…</translation></message>
<message><source>Scan</source><translation>扫描件</translation></message>
<message><source>Scan with its tones corrected</source><translation>校正影调后的扫描件</translation></message>
<message><source>Scholar with a staff</source><translation>策杖高士</translation></message>
<message><source>Seal</source><translation>印章</translation></message>
<message><source>Seal size</source><translation>印章大小</translation></message>
<message><source>Seated figure</source><translation>坐者</translation></message>
<message><source>Seed</source><translation>种子</translation></message>
<message><source>Select</source><translation>选区</translation></message>
<message><source>Select a region to give it another colour.</source><translation>选中一个区域，即可给它换色。</translation></message>
<message><source>Selection</source><translation>选区</translation></message>
<message><source>Send Farther</source><translation>推远</translation></message>
<message><source>Send to Colorize</source><translation>送去上色</translation></message>
<message><source>Sensitivity</source><translation>灵敏度</translation></message>
<message><source>Shape</source><translation>形状</translation></message>
<message><source>Sharing copy</source><translation>分享副本</translation></message>
<message><source>Show</source><translation>显示</translation></message>
<message><source>Show the Original</source><translation>显示原画</translation></message>
<message><source>Show the reading</source><translation>显示识读结果</translation></message>
<message><source>Show what was invented</source><translation>显示补绘的部分</translation></message>
<message><source>Side by Side</source><translation>并排显示</translation></message>
<message><source>Size</source><translation>尺寸</translation></message>
<message><source>Skin tone {number}</source><translation>肤色 {number}</translation></message>
<message><source>Skipped</source><translation>已跳过</translation></message>
<message><source>Sky and water</source><translation>天与水</translation></message>
<message><source>Small: rougher colour, no download</source><translation>小型：颜色较粗略，无需下载</translation></message>
<message><source>Smaller</source><translation>缩小</translation></message>
<message><source>Smaller Brush</source><translation>缩小画笔</translation></message>
<message><source>Smaller Region</source><translation>缩小区域</translation></message>
<message><source>Smallest: rougher colour, no download</source><translation>最小：颜色较粗略，无需下载</translation></message>
<message><source>Something unexpected went wrong ({cause}).</source><translation>发生了意外错误（{cause}）。</translation></message>
<message><source>Space and drag</source><translation>按住空格拖动</translation></message>
<message><source>Split scans of several prints</source><translation>拆分含多张照片的扫描件</translation></message>
<message><source>Spreads a faded print's tones from black to white.</source><translation>把褪色照片的影调从黑到白重新展开。</translation></message>
<message><source>Square</source><translation>方形</translation></message>
<message><source>Standard: fills holes, and knows faces</source><translation>标准：填补缺损，能辨认人脸</translation></message>
<message><source>Standard: knows things, and their edges</source><translation>标准：能辨认物体及其边缘</translation></message>
<message><source>Standard: paints your drawing in any style</source><translation>标准：以任一风格绘出画稿</translation></message>
<message><source>Start</source><translation>开始</translation></message>
<message><source>Start Again</source><translation>重新开始</translation></message>
<message><source>Steps</source><translation>步骤</translation></message>
<message><source>Stop</source><translation>停止</translation></message>
<message><source>Stopped, with {minutes} min to go.</source><translation>已停止，还需 {minutes} 分钟。</translation></message>
<message><source>Stopped. Start again to continue from here.</source><translation>已停止。再次开始即可从此处继续。</translation></message>
<message><source>Straighten</source><translation>拉直</translation></message>
<message><source>Strength</source><translation>浓淡</translation></message>
<message><source>Style</source><translation>风格</translation></message>
<message><source>Style from Pictures</source><translation>从图片制作风格</translation></message>
<message><source>Style from Pictures…</source><translation>从图片制作风格…</translation></message>
<message><source>Subject</source><translation>景物</translation></message>
<message><source>Suggestion {number}</source><translation>建议 {number}</translation></message>
<message><source>Summer</source><translation>夏绿</translation></message>
<message><source>Swap Trees</source><translation>换树</translation></message>
<message><source>Take Colours from a Photo…</source><translation>借用另一张照片的颜色…</translation></message>
<message><source>Take It Back</source><translation>撤回此修改</translation></message>
<message><source>Tall</source><translation>长方形</translation></message>
<message><source>Temple</source><translation>寺观</translation></message>
<message><source>Texture stroke</source><translation>皴法</translation></message>
<message><source>That is an inscription, a seal or the mount, and those are left alone.</source><translation>那是题跋、印章或装裱，这些都保持不动。</translation></message>
<message><source>That is too small for a tree.</source><translation>范围太小，画不下一棵树。</translation></message>
<message><source>That is on another layer, which is now chosen. Erase again to rub it out.</source><translation>它在另一个图层上，现已选中该图层。再擦一次即可擦除。</translation></message>
<message><source>Thatched cottage</source><translation>茅屋</translation></message>
<message><source>The GPU ran out of memory, so Danqing now works in smaller tiles.</source><translation>显存不足，丹青已改用更小的分块。</translation></message>
<message><source>The GPU ran out of memory, so this model now runs on the CPU.</source><translation>显存不足，此模型已改在 CPU 上运行。</translation></message>
<message><source>The GPU {name} does not work with this build of torch ({cause}), so Danqing is not using it.</source><translation>GPU {name} 无法用于当前版本的 torch（{cause}），丹青不会使用它。</translation></message>
<message><source>The clipboard holds no picture.</source><translation>剪贴板中没有图片。</translation></message>
<message><source>The colours of {name} are blurred, which hides its changes; use a hard brush, and save it as PNG.</source><translation>{name} 的颜色已模糊，无法看出改动；请使用硬边画笔，并保存为 PNG。</translation></message>
<message><source>The download was cancelled.</source><translation>下载已取消。</translation></message>
<message><source>The export was cancelled.</source><translation>导出已取消。</translation></message>
<message><source>The guides are in English.</source><translation>指南目前只有英文版。</translation></message>
<message><source>The mask covers the whole photo, which leaves nothing to repair it from.</source><translation>蒙版盖住了整张照片，没有可供参照的内容。</translation></message>
<message><source>The mask {name} has several pages, and it is not clear which to use.</source><translation>蒙版 {name} 有多页，无法确定该用哪一页。</translation></message>
<message><source>The mask {name} is drawn too faintly; mark the damage in white.</source><translation>蒙版 {name} 画得太淡；请用白色标出损伤。</translation></message>
<message><source>The mask {name} is the photo itself, with nothing painted on it or erased from it.</source><translation>蒙版 {name} 就是照片本身，上面没有涂画或擦除任何部分。</translation></message>
<message><source>The mask {name} is {found} pixels, and its photo is {wanted}.</source><translation>蒙版 {name} 为 {found} 像素，而照片为 {wanted}。</translation></message>
<message><source>The mask {name} looks inverted: it marks most of the photo. White marks damage, and black keeps.</source><translation>蒙版 {name} 似乎黑白颠倒了：它标记了照片的大部分。白色表示损伤，黑色表示保留。</translation></message>
<message><source>The mask {name} looks like a photo, and not like white marks on black.</source><translation>蒙版 {name} 看起来是一张照片，而不是黑底上的白色标记。</translation></message>
<message><source>The model's suggestions for this spot</source><translation>模型为此处建议的颜色</translation></message>
<message><source>The outlining model (SAM 2.1) is not on this machine, so each click coloured only what lies near it. “danqing models fetch” brings it.</source><translation>本机没有轮廓模型（SAM 2.1），所以每次点击只给附近上了色。运行“danqing models fetch”即可获取。</translation></message>
<message><source>The painting's own colours</source><translation>画作原有的颜色</translation></message>
<message><source>The picture of an inscription or a seal is damaged.</source><translation>题款或印章的图像已损坏。</translation></message>
<message><source>The scale at which this picture is copied. Raise it for broader strokes.</source><translation>取用这幅图时的缩放比例。调高则笔触更粗大。</translation></message>
<message><source>The scan and the result side by side, as a sharing copy.</source><translation>扫描件与结果并排，存为分享副本。</translation></message>
<message><source>The scan, the repairs and the colour at full depth, as a PSD for Photoshop, GIMP or Krita.</source><translation>扫描件、修复和色彩各占一层，保留位深，存为供 Photoshop、GIMP 或 Krita 使用的 PSD。</translation></message>
<message><source>The steps of the open photo</source><translation>当前照片的步骤</translation></message>
<message><source>The style in {path} is damaged, and was left out.</source><translation>{path} 中的风格已损坏，已略过。</translation></message>
<message><source>The styles in {folder} cannot be changed ({cause}).</source><translation>无法更改 {folder} 中的风格（{cause}）。</translation></message>
<message><source>The terms of its training data</source><translation>以其训练数据的条款为准</translation></message>
<message><source>Theme</source><translation>主题</translation></message>
<message><source>There are no images in {name}.</source><translation>{name} 中没有图像。</translation></message>
<message><source>There is not enough memory for this picture.</source><translation>内存不足，无法处理这张图。</translation></message>
<message><source>Thing</source><translation>物体</translation></message>
<message><source>This cannot be saved as a {suffix} file, only as {kinds}.</source><translation>无法保存为 {suffix} 文件，只能保存为 {kinds}。</translation></message>
<message><source>This computer ran out of memory. Close other programs, or use a smaller picture.</source><translation>电脑内存不足。请关闭其他程序，或换用较小的图片。</translation></message>
<message><source>This file has several pages. Open:</source><translation>此文件有多页。要打开：</translation></message>
<message><source>This looks like a photograph, so its rocks and trees may be read wrongly.</source><translation>这看起来是一张照片，其中的山石和树木可能识读有误。</translation></message>
<message><source>This machine has no device “{name}” that torch can use; try auto or cpu.</source><translation>本机没有 torch 可用的设备“{name}”；请改用 auto 或 cpu。</translation></message>
<message><source>This painting has no rock to paint a hill from.</source><translation>此画中没有山石，无法据以画山。</translation></message>
<message><source>This painting has no trees to paint others from.</source><translation>此画中没有树木，无法据以画树。</translation></message>
<message><source>This photo has no step that would hold for other photos.</source><translation>这张照片没有可用于其他照片的步骤。</translation></message>
<message><source>This photo is not colorized yet.</source><translation>这张照片尚未上色。</translation></message>
<message><source>This picture's scale</source><translation>此图的比例</translation></message>
<message><source>This version of Danqing cannot draw a thing of the kind {kind}.</source><translation>此版本的丹青无法绘制“{kind}”这类点景。</translation></message>
<message><source>This work was made with the weights {name}. Load that file (on the command line, with --model), or choose another model.</source><translation>此作品使用的权重是 {name}。请载入该文件（命令行中用 --model），或选择其他模型。</translation></message>
<message><source>Time left: {minutes} min</source><translation>剩余 {minutes} 分钟</translation></message>
<message><source>Tone</source><translation>影调</translation></message>
<message><source>Tools paint on the chosen layer. Untick one to hide it; double-click to rename it.</source><translation>工具画在所选图层上。取消勾选可隐藏，双击可改名。</translation></message>
<message><source>Top</source><translation>上</translation></message>
<message><source>Train a Style</source><translation>训练笔墨风格</translation></message>
<message><source>Train a Style…</source><translation>训练笔墨风格…</translation></message>
<message><source>Training needs two or more.</source><translation>训练至少需要两幅。</translation></message>
<message><source>Treat It as a Painting</source><translation>当作画作打开</translation></message>
<message><source>Trees</source><translation>树</translation></message>
<message><source>Trees and Inscriptions</source><translation>树木与题款</translation></message>
<message><source>Try Again</source><translation>重试</translation></message>
<message><source>Try a Sample</source><translation>试用示例</translation></message>
<message><source>Turn a grove to autumn, take a tree away or add a hill, in the painting's own brushwork.</source><translation>用画作自己的笔法，把树林染成秋色、去掉一棵树，或添一座山。</translation></message>
<message><source>Type a name, then drag it into place.</source><translation>输入印文，再拖到合适处。</translation></message>
<message><source>Type here, then drag the writing into place. Click elsewhere to begin another.</source><translation>在此输入，再把题款拖到合适处。点击别处另起一段。</translation></message>
<message><source>Type the words of the inscription.</source><translation>请输入题款文字。</translation></message>
<message><source>Undo</source><translation>撤销</translation></message>
<message><source>Until then a click colours only what is near it. The brush and the lasso work as usual.</source><translation>在此之前，点击只会给附近上色。画笔和套索照常可用。</translation></message>
<message><source>Until then a click takes a whole grove. Draw round a single tree.</source><translation>在此之前，点击会选中整片树丛。单株树木请用圈选。</translation></message>
<message><source>Use This Style</source><translation>使用此风格</translation></message>
<message><source>Use the other eye</source><translation>用另一只眼睛</translation></message>
<message><source>Use the settings of the open photo or landscape</source><translation>使用当前照片或山水画的设置</translation></message>
<message><source>Use {name}</source><translation>改用 {name}</translation></message>
<message><source>Usual Font</source><translation>默认字体</translation></message>
<message><source>Variation</source><translation>稿号</translation></message>
<message><source>Varied</source><translation>多彩</translation></message>
<message><source>Vary</source><translation>换一稿</translation></message>
<message><source>Walnut brown</source><translation>胡桃棕</translation></message>
<message><source>Warm foliage</source><translation>红叶</translation></message>
<message><source>Warm foliage (autumn)</source><translation>红叶（秋）</translation></message>
<message><source>Warm foliage hue</source><translation>红叶色相</translation></message>
<message><source>Warmth</source><translation>冷暖</translation></message>
<message><source>Waterfall</source><translation>瀑布</translation></message>
<message><source>Wear</source><translation>残破程度</translation></message>
<message><source>Weight of ink</source><translation>墨色浓淡</translation></message>
<message><source>Weights</source><translation>权重</translation></message>
<message><source>Wetness</source><translation>干湿</translation></message>
<message><source>What tells the trees apart is still being downloaded. Until then a click takes a whole grove.</source><translation>分辨单株树木的模型仍在下载。完成之前，点击会选中整片树丛。</translation></message>
<message><source>What you brush becomes this painting's bare paper. The right button brings the painting back.</source><translation>涂抹之处变为此画的素纸。右键可恢复原画。</translation></message>
<message><source>What you have brushed is not repaired yet.</source><translation>已涂抹的区域尚未修复。</translation></message>
<message><source>Wheel or pinch</source><translation>滚轮或双指捏合</translation></message>
<message><source>Which colours to prefer where the model is unsure.</source><translation>模型拿不准时偏向哪些颜色。</translation></message>
<message><source>White on red</source><translation>白文</translation></message>
<message><source>White paper</source><translation>白宣</translation></message>
<message><source>White point</source><translation>白场</translation></message>
<message><source>White where a repair replaced the scan, and black elsewhere. It lines up with the archival derivative.</source><translation>修复替换过的地方为白色，其余为黑色，与存档副本逐像素对齐。</translation></message>
<message><source>Whole</source><translation>整体</translation></message>
<message><source>Whole Scan</source><translation>整幅扫描</translation></message>
<message><source>Whole photo</source><translation>整张照片</translation></message>
<message><source>Width</source><translation>宽度</translation></message>
<message><source>Wild geese</source><translation>雁阵</translation></message>
<message><source>Willow</source><translation>柳</translation></message>
<message><source>With Layout</source><translation>叠加布局稿</translation></message>
<message><source>With the paper</source><translation>带纸色</translation></message>
<message><source>Without it the ground is clear, for printing on real paper.</source><translation>不带纸则背景透明，便于印在真纸上。</translation></message>
<message><source>Writing, seals, mounts, buildings and boats are left out.</source><translation>题字、印章、装裱、屋宇和舟船不会被取用。</translation></message>
<message><source>Writing</source><translation>题跋</translation></message>
<message><source>Wrong Place? Move the Points</source><translation>位置不对？移动五官定位点</translation></message>
<message><source>Yellow</source><translation>黄色</translation></message>
<message><source>Your chosen candidates are drawn again by these points, so check them.</source><translation>已按这些点重新绘制您选定的候选，请再检查一遍。</translation></message>
<message><source>Your own line, over every layer. A pen's pressure sets its width. The right button erases.</source><translation>自己的笔墨，位于所有图层之上。笔压决定粗细。右键擦除。</translation></message>
<message><source>Your paintings</source><translation>您的画作</translation></message>
<message><source>Zoom</source><translation>缩放</translation></message>
<message><source>Zoom In</source><translation>放大</translation></message>
<message><source>Zoom Out</source><translation>缩小</translation></message>
<message><source>already had colour, which the result replaces</source><translation>原本已有颜色，结果中已重新上色</translation></message>
<message><source>asks for no change outside writing and seals</source><translation>除题跋和印章外没有要求任何修改</translation></message>
<message><source>has a brushed mask that was never repaired</source><translation>含有已涂抹但未修复的蒙版</translation></message>
<message><source>kept its own colours</source><translation>保留了原有的色彩</translation></message>
<message><source>landscape</source><translation>山水</translation></message>
<message><source>sample</source><translation>示例</translation></message>
<message><source>shows no separate prints, and was kept whole</source><translation>未见单独的照片，已整幅保留</translation></message>
<message><source>the server does not answer</source><translation>服务器没有响应</translation></message>
<message><source>the server sent a damaged or different file</source><translation>服务器发来的文件已损坏或不是所需的文件</translation></message>
<message><source>was painted by Danqing 0.1, and so was resampled</source><translation>由丹青 0.1 绘制，因此仅做了重采样</translation></message>
<message><source>{count} prints. Click one to work on it.</source><translation>共 {count} 张，单击一张来处理。</translation></message>
<message><source>{count} to go; time left: {time}</source><translation>还剩 {count} 个；剩余时间：{time}</translation></message>
<message><source>{first} and {second} would both become {name}.</source><translation>{first} 和 {second} 的结果会同名：{name}。</translation></message>
<message><source>{folder} does not hold the {file} of {repo}; choose another folder.</source><translation>{folder} 中没有 {repo} 的 {file}，请另选文件夹。</translation></message>
<message><source>{folder} is damaged or is not SAM 2.1 tiny; remove it and run “danqing models fetch”.</source><translation>{folder} 已损坏或不是 SAM 2.1 tiny；请删除它并运行“danqing models fetch”。</translation></message>
<message><source>{model} is neither a readable weights file nor a bundled model for this job ({bundled}).</source><translation>{model} 既不是可读取的权重文件，也不是此任务的内置模型（{bundled}）。</translation></message>
<message><source>{name} already exists, and is replaced only if you ask to overwrite.</source><translation>{name} 已存在，只有选择覆盖才会替换它。</translation></message>
<message><source>{name} already exists.</source><translation>{name} 已存在。</translation></message>
<message><source>{name} already exists; choose another folder.</source><translation>{name} 已存在；请另选文件夹。</translation></message>
<message><source>{name} already has colour, and was left alone.</source><translation>{name} 已是彩色，未作改动。</translation></message>
<message><source>{name} already has colour. Replace its colours with the model's?</source><translation>{name} 已是彩色。要用模型的颜色替换它原有的颜色吗？</translation></message>
<message><source>{name} cannot be opened: {cause}.</source><translation>无法打开 {name}：{cause}。</translation></message>
<message><source>{name} cannot be read as a font. Choose a TTF, OTF or TTC file.</source><translation>无法将 {name} 读取为字体。请选择 TTF、OTF 或 TTC 文件。</translation></message>
<message><source>{name} could not be written: {cause}.</source><translation>无法写入 {name}：{cause}。</translation></message>
<message><source>{name} does not exist.</source><translation>{name} 不存在。</translation></message>
<message><source>{name} has a damaged colour profile.</source><translation>{name} 的色彩配置文件已损坏。</translation></message>
<message><source>{name} has more metadata than a JPEG can hold; choose PNG, TIFF or WebP.</source><translation>{name} 的元数据超出了 JPEG 的容量；请选择 PNG、TIFF 或 WebP。</translation></message>
<message><source>{name} has no choice of {setting}.</source><translation>{name} 不支持设置 {setting}。</translation></message>
<message><source>{name} has no colours to take; choose a colour photo.</source><translation>{name} 没有可借用的颜色；请选择彩色照片。</translation></message>
<message><source>{name} has no mask of the same name in {folder}.</source><translation>{folder} 中没有与 {name} 同名的蒙版。</translation></message>
<message><source>{name} holds a {found} model, and this job needs {architecture}.</source><translation>{name} 中是 {found} 模型，而此任务需要 {architecture}。</translation></message>
<message><source>{name} is a camera raw file; develop it and export a TIFF first.</source><translation>{name} 是相机 RAW 文件；请先显影并导出为 TIFF。</translation></message>
<message><source>{name} is a file, and several results need a folder.</source><translation>{name} 是文件，而多个结果需要存入文件夹。</translation></message>
<message><source>{name} is a kind of JPEG XL that Danqing cannot read faithfully; convert it to PNG or TIFF.</source><translation>丹青无法准确读取 {name} 这种 JPEG XL；请将它转换为 PNG 或 TIFF。</translation></message>
<message><source>{name} is a kind of TIFF that Danqing cannot read; save it as 8 or 16-bit grey or RGB.</source><translation>丹青无法读取 {name} 这类 TIFF；请将其另存为 8 位或 16 位的灰度或 RGB 图像。</translation></message>
<message><source>{name} is an HDR picture; export it in standard range first.</source><translation>{name} 是 HDR 图像；请先导出为标准动态范围。</translation></message>
<message><source>{name} is an input, and an input is never replaced.</source><translation>{name} 是输入文件，输入文件绝不会被覆盖。</translation></message>
<message><source>{name} is blank, so it has no brushwork to paint with.</source><translation>{name} 是空白的，没有可用的笔墨。</translation></message>
<message><source>{name} is cut off or damaged.</source><translation>{name} 不完整或已损坏。</translation></message>
<message><source>{name} is damaged or is not a safetensors weights file.</source><translation>{name} 已损坏，或不是 safetensors 权重文件。</translation></message>
<message><source>{name} is damaged, or is a program (TorchScript) and not plain weights.</source><translation>{name} 已损坏，或者是程序（TorchScript）而非单纯的权重。</translation></message>
<message><source>{name} is damaged: some of its weights are not numbers.</source><translation>{name} 已损坏：部分权重不是数值。</translation></message>
<message><source>{name} is larger than 16 MiB, the limit for a hints file.</source><translation>{name} 超过了提示文件的上限 16 MiB。</translation></message>
<message><source>{name} is mostly writing, which is never copied. Choose a landscape.</source><translation>{name} 大部分是文字，而文字不会被取用。请选择一幅山水画。</translation></message>
<message><source>{name} is neither a folder nor a file name with a suffix such as .png.</source><translation>{name} 既不是文件夹，也不是带 .png 等后缀的文件名。</translation></message>
<message><source>{name} is not a Danqing project, or was saved again by another program; export it there as an image.</source><translation>{name} 不是丹青项目，或已被其他程序重新保存；请在该程序中将它导出为图像。</translation></message>
<message><source>{name} is not a Danqing recipe.</source><translation>{name} 不是丹青的配方。</translation></message>
<message><source>{name} is not a label map: it should hold flat areas of the six class colours, or grey values 0 to 5.</source><translation>{name} 不是布局稿：布局稿应由六种景物颜色的平涂色块组成，或为 0 至 5 的灰度值。</translation></message>
<message><source>{name} is not a landscape project.</source><translation>{name} 不是山水项目。</translation></message>
<message><source>{name} is not a photo project.</source><translation>{name} 不是照片项目。</translation></message>
<message><source>{name} is not a project, and no step was named for it.</source><translation>{name} 不是项目，也没有为它指定任何步骤。</translation></message>
<message><source>{name} is not a recipe, and is never replaced.</source><translation>{name} 不是配方，绝不会被替换。</translation></message>
<message><source>{name} is not a valid recipe: {cause}.</source><translation>{name} 不是有效的配方：{cause}。</translation></message>
<message><source>{name} is not an image in a format that Danqing reads.</source><translation>{name} 不是丹青能读取的图像格式。</translation></message>
<message><source>{name} is not the size of {painting}; edit the map that “danqing label” makes of it.</source><translation>{name} 与 {painting} 的尺寸不同；请修改“danqing label”为它生成的标签图。</translation></message>
<message><source>{name} is not valid JSON: {cause}.</source><translation>{name} 不是有效的 JSON：{cause}。</translation></message>
<message><source>{name} is read-only, and is never replaced.</source><translation>{name} 是只读文件，不会被替换。</translation></message>
<message><source>{name} is too large for a Photoshop document, which holds 30,000 pixels a side and 2 GB.</source><translation>{name} 超出 Photoshop 文档的上限（每边 30,000 像素，2 GB）。</translation></message>
<message><source>{name} is too large for a canvas, whose limits are {side} pixels a side and {area} megapixels.</source><translation>{name} 太大，无法用作画布；画布每边最多 {side} 像素，总计最多 {area} 百万像素。</translation></message>
<message><source>{name} is too large for its format; choose PNG or TIFF.</source><translation>{name} 超出了该格式的尺寸上限；请选择 PNG 或 TIFF。</translation></message>
<message><source>{name} is too small to show single strokes. Its shorter side needs at least {side} pixels.</source><translation>{name} 太小，看不清单个笔触。短边至少需要 {side} 像素。</translation></message>
<message><source>{name} is {width} × {height} pixels, past the limit of {limit} megapixels.</source><translation>{name} 为 {width} × {height} 像素，超过了 {limit} 百万像素的上限。</translation></message>
<message><source>{name} looks like a photograph, not a painting, so it has no brushwork.</source><translation>{name} 看起来是照片而非画作，没有笔墨可用。</translation></message>
<message><source>{name} must be a JSON list of at most {limit} hints.</source><translation>{name} 必须是 JSON 列表，且最多包含 {limit} 个颜色提示。</translation></message>
<message><source>{name} must end in .png, .tif, .jpg or .webp.</source><translation>{name} 必须以 .png、.tif、.jpg 或 .webp 结尾。</translation></message>
<message><source>{name} needs the weights {weights}; put that file beside it.</source><translation>{name} 需要权重 {weights}；请把该文件放在它旁边。</translation></message>
<message><source>{name} now shows another number of prints; overwrite its results.</source><translation>{name} 上找到的照片数量与上次不同；请覆盖它的结果。</translation></message>
<message><source>{name} shows too little rock or land to paint mountains with.</source><translation>{name} 中的山石或坡岸太少，不足以用来画山。</translation></message>
<message><source>{name} unpacks to far more than a project can hold.</source><translation>{name} 解压后远远超出项目应有的大小。</translation></message>
<message><source>{name} upright</source><translation>{name} 竖幅</translation></message>
<message><source>{name} was changed after Danqing made it, and is never replaced.</source><translation>{name} 在丹青生成之后被修改过，不会被替换。</translation></message>
<message><source>{name} was changed by something else since it was opened.</source><translation>{name} 在打开之后已被其他程序或窗口修改。</translation></message>
<message><source>{name} was made by a newer Danqing; upgrade to use it.</source><translation>{name} 由更新版本的丹青生成；请升级后使用。</translation></message>
<message><source>{name} was not made by Danqing, and is never replaced.</source><translation>{name} 不是丹青生成的文件，不会被替换。</translation></message>
<message><source>{name} was not made by a Danqing trainer, and holds no {kind} model.</source><translation>{name} 不是丹青训练器生成的，其中也没有 {kind} 模型。</translation></message>
<message><source>{name} was not made by a Danqing trainer.</source><translation>{name} 不是丹青的训练程序生成的。</translation></message>
<message><source>{name} was not made by a Danqing trainer. DDColor and LaMa need the “community” extra: run “python run.py add community”.</source><translation>{name} 不是丹青训练器生成的。DDColor 和 LaMa 需要 “community” 附加组件：请运行 “python run.py add community”。</translation></message>
<message><source>{name} wide</source><translation>{name} 横幅</translation></message>
<message><source>{name} would lose its transparency as a JPEG; choose PNG, TIFF or WebP.</source><translation>{name} 存为 JPEG 会丢失透明度；请选择 PNG、TIFF 或 WebP。</translation></message>
<message><source>{path} is damaged or is not the DINOv2-small encoder; remove it and run “danqing models fetch”, or choose another folder.</source><translation>{path} 已损坏，或不是 DINOv2-small 编码器；请删除它并运行“danqing models fetch”，或另选文件夹。</translation></message>
<message><source>{repo} ({megabytes} MB) could not be downloaded ({cause}). Connect and try again, or set HF_ENDPOINT to a mirror of Hugging Face.</source><translation>无法下载 {repo}（{megabytes} MB）：{cause}。请联网后重试，或将 HF_ENDPOINT 设为 Hugging Face 的镜像站。</translation></message>
<message><source>{times}×: too large, as it passes {most} megapixels</source><translation>{times}×：太大，超过 {most} 百万像素</translation></message>
<message><source>{times}×: {width} × {height} pixels, for a smaller print</source><translation>{times}×：{width} × {height} 像素，打印尺寸随之缩小</translation></message>
<message><source>{times}×: {width} × {height} pixels, {ppi} ppi</source><translation>{times}×：{width} × {height} 像素，{ppi} ppi</translation></message>
<message><source>{width} × {height} cm</source><translation>{width} × {height} 厘米</translation></message>
<message><source>“{name}” has unsaved work. Save it as a project?</source><translation>“{name}”有未保存的内容。要保存为项目吗？</translation></message>
<message><source>“{typed}” is not a date such as 1923, 1923-06 or 1923-06-14.</source><translation>“{typed}”不是日期；请写成 1923、1923-06 或 1923-06-14。</translation></message>
</context>
</TS>
