"""Translation, through Qt's files in assets/translations. English text is its own key."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from core_models.catalog import asset
from core_models.errors import DanqingError, Note

CONTEXT = "danqing"
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}


def tr(text: str, **values: object) -> str:
    return QCoreApplication.translate(CONTEXT, text).format(**values)


def sentence(message: DanqingError | Note) -> str:
    return tr(message.template, **message.values)


def install_language(application: QCoreApplication, choice: str) -> list[QTranslator]:
    """`choice` is a key of LANGUAGES, or empty to follow the system."""
    system = QLocale((QLocale.system().uiLanguages() or ["en"])[0])
    if (choice or ("zh_CN" if system.language() == QLocale.Language.Chinese else "en")) == "en":
        return []
    qt, ours = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath), asset("translations")
    folders = {"qtbase": qt, "dialogs": ours, "danqing": ours}  # The second has what Qt's own Chinese lacks.
    translators = []
    for name, folder in folders.items():
        translators.append(translator := QTranslator(application))
        translator.load(f"{name}_zh_CN", str(folder))
        application.installTranslator(translator)
    return translators
