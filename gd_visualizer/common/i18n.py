"""Translation. Pass whole sentences with named `{placeholders}`, then call `.format`."""

import gettext

from gd_visualizer.common.resources import RESOURCES

LANGUAGES = {"en": "English", "ko": "한국어"}

_language = "en"
_catalog = gettext.NullTranslations()


def set_language(language_code: str) -> None:
    global _language, _catalog
    _language = language_code
    _catalog = gettext.translation("messages", RESOURCES / "locale", [language_code], fallback=True)


def get_language() -> str:
    return _language


def _(message: str) -> str:
    # For the empty string, gettext returns the catalog's header.
    return _catalog.gettext(message) if message else ""


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalog.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark `message` for extraction and return it untranslated. Call `_` when it is shown."""
    return message
