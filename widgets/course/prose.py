"""The course's own text in a reader's language."""

from paizhuo.lessons.sources import Text
from paizhuo.widgets.text.traditional import traditional


def localised(text: Text, language: str) -> str:
    if language == "en":
        return text.en
    return traditional(text.zh) if language == "zh-Hant" else text.zh
