from string import Formatter
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QCoreApplication, QLocale
from PySide6.QtWidgets import QFileDialog, QLabel

from core_models.catalog import asset
from desktop_app.config.language import CONTEXT, install_language, tr
from tests.source_texts import source_texts


@pytest.fixture
def speak(qapp):
    installed = []
    yield lambda choice: installed.extend(install_language(qapp, choice))
    for translator in installed:
        qapp.removeTranslator(translator)


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_text_has_chinese_with_its_placeholders_and_is_compiled(speak):
    messages = ElementTree.parse(asset("translations", "danqing_zh_CN.ts")).iter("message")
    chinese = {message.findtext("source"): message.findtext("translation") for message in messages}
    assert set(chinese) == set(source_texts())
    speak("zh_CN")
    for english, translation in chinese.items():
        assert placeholders(translation) == placeholders(english)
        assert QCoreApplication.translate(CONTEXT, english) == translation != english


@pytest.mark.parametrize(
    ("system", "choice", "rock"), [("zh_CN", "", "山石"), ("de_DE", "", "Rock"), ("zh_CN", "en", "Rock")]
)
def test_the_language_follows_the_system_unless_chosen(speak, monkeypatch, system, choice, rock):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(system))
    speak(choice)
    assert tr("Rock") == rock


def test_qt_s_own_file_dialog_is_in_chinese(speak, tmp_path):
    speak("zh_CN")
    dialog = QFileDialog(directory=str(tmp_path), options=QFileDialog.Option.DontUseNativeDialog)
    texts = [each.text() for each in dialog.findChildren(QLabel)]
    assert len(texts) >= 3 and not any(text.isascii() for text in texts)


def test_the_switch_gives_a_chinese_window_with_chinese_errors(start, speak, tmp_path):
    first = start()
    first.choose("简体中文")
    speak(first.window.preferences.get("language"))
    second = start()
    (tmp_path / "信{0}.png").write_text("no")
    second.open("修复", tmp_path / "信{0}.png")
    assert second.message == "信{0}.png 不是丹青能读取的图像格式。"
