"""The two parts of `dev.py translate` that pybabel lacks.

pyproject.toml registers `extract_lesson_messages` as the extractor for .gdv files. As a script,
this module lists the untranslated messages.
"""

import json

from babel.messages.pofile import read_po

from tools.provision import ROOT

CATALOG_PATHS = sorted(ROOT.glob("resources/locale/*/LC_MESSAGES/messages.po"))


def extract_lesson_messages(file, keywords, comment_tags, options):
    """Yield (line number, function name, message, comments) for Babel, from a lesson `file`."""
    lesson = json.load(file)
    for entry in (lesson, *lesson["scenes"], *lesson["datasets"]):
        if not entry["translate"]:
            continue
        messages = [entry.get(key) for key in ("title", "caption", "source", "notes")]
        messages.append((entry.get("question") or {}).get("prompt"))
        for column in (*entry["features"], entry["target"]) if "target" in entry else ():
            messages += (column["name"], *column["levels"])
        for message in filter(None, messages):
            yield 0, None, message, []


def read_catalog(path):
    with path.open("rb") as file:
        return read_po(file)


def find_untranslated_ids(catalog):
    """Return the id of each message in `catalog` that has an empty translation or plural form."""
    return [
        message.id
        for message in catalog
        if message.id and not all(message.string if message.pluralizable else [message.string])
    ]


def main():
    for path in CATALOG_PATHS:
        for message_id in find_untranslated_ids(read_catalog(path)):
            print(f"Not translated in {path.relative_to(ROOT)}: {message_id}")


if __name__ == "__main__":
    main()
