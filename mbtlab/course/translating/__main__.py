"""`python -m mbtlab.course.translating ko` brings that language's catalogues up to date, or starts them."""

import sys

from mbtlab.core.locales import LOCALE
from mbtlab.course.translating.extracting import updated, wanted


def main(language: str) -> None:
    for name, texts in wanted().items():
        path = LOCALE / language / name
        path.parent.mkdir(parents=True, exist_ok=True)
        catalogue = updated(path, texts, language)
        catalogue.save(str(path), newline="\n")
        if lacking := len(catalogue) - len(catalogue.translated_entries()):
            print(f"{name}: {lacking}")


if __name__ == "__main__":
    main(*sys.argv[1:])
