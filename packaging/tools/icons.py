"""Renders the app's SVG icon as PNG, ICO and ICNS. build.py runs this in the build environment."""

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from tools.product import ICON_DIRECTORY
from tools.provision import ROOT

SIZES = (16, 24, 32, 48, 64, 128, 256)


def render_icon(size):
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "app.svg")).render(painter)
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


def main():
    ICON_DIRECTORY.mkdir(parents=True, exist_ok=True)
    images = [render_icon(size) for size in SIZES]
    for image in images:
        image.save(ICON_DIRECTORY / f"{image.width}.png")
    images[-1].save(
        ICON_DIRECTORY / "app.ico",
        sizes=[image.size for image in images],
        append_images=images[:-1],
    )
    render_icon(1024).save(ICON_DIRECTORY / "app.icns", append_images=images)


if __name__ == "__main__":
    main()
