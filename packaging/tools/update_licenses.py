"""Copies the license texts into resources/licences. 0-index.txt is not generated.

Run it on Debian with the build's Python, whenever requirements.txt changes:
build/installers/venv/bin/python packaging/tools/update_licenses.py
"""

import json
import re
import sys
import sysconfig
import tempfile
from importlib.metadata import distribution
from pathlib import Path

import ziafont

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # packaging/, when run as a script

from tools.product import LICENSE_DIRECTORY
from tools.provision import ROOT, create_conda_environment, install_packages

# PySide6's wheels contain no license text.
COMMON_LICENSE_DIRECTORY = Path("/usr/share/common-licenses")
LIBRARIES = (
    *("chardet", "colorama", "contourpy", "jinja2", "lxml", "markupsafe", "mpmath", "msgspec"),
    *("numpy", "pillow", "pyinstaller", "pyqtgraph", "python-calamine", "python-pptx", "sympy"),
    *("typing_extensions", "ziafont", "ziamath"),
)
# By conda-forge package name.
NATIVE_LIBRARIES = {
    "icu": "ICU, inside Qt",
    "libffi": "libffi, inside Python",
    "libmpdec": "mpdecimal, inside Python",
    "libexpat": "Expat, inside Python",
    "libzlib": "zlib, inside Python",
    "bzip2": "bzip2, inside Python",
    "liblzma": "liblzma, inside Python",
    "zstd": "Zstandard, inside Python",
}
COPYRIGHT_LINE = re.compile(r"(?:Copyright (?:\([cC]\)|©|\d|Mozilla)|\(C\) \d).*")
# Required notices that conda-forge's list lacks.
CRATE_COPYRIGHTS = {
    "cfb": ["Copyright (c) 2017 Matthew D. Steele"],
    "encoding_rs": ["Copyright © WHATWG (Apple, Google, Mozilla, Microsoft)"],
}


def read_qt_licenses():
    yield "Qt, PySide6 and Shiboken6", _read_text(COMMON_LICENSE_DIRECTORY / "LGPL-3")
    yield (
        "The GNU GPL, to which the Lesser GPL adds permissions",
        _read_text(COMMON_LICENSE_DIRECTORY / "GPL-3"),
    )


def read_font_licenses():
    yield "Pretendard", _read_text(ROOT / "resources/fonts/OFL.txt")
    stix_path = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    names = ziafont.Font(stix_path).info.names
    yield "STIX Two Math", f"{names.copyright}\n{names.trademark}\n{names.license}"
    yield "DejaVu Sans", ziafont.Font().info.names.license


def read_library_licenses():
    yield "Python", _read_text(Path(sysconfig.get_path("stdlib"), "LICENSE.txt"))
    for name in LIBRARIES:
        for file in distribution(name).files:
            if match := re.search(r"\.dist-info/(?:licenses/)?(.*(LICENSE|COPYING).*)", str(file)):
                yield f"{name}: {match[1]}", _read_text(file.locate())
    metadata = distribution("latex2mathml").metadata  # its package has no license file
    terms = "Its terms are those printed above for ziamath."
    yield (
        "latex2mathml",
        f"By {metadata['Author']}, under the {metadata['License']} licence. {terms}",
    )
    yield from read_native_licenses()


def read_native_licenses():
    """Yield (title, text) for the compiled code inside Qt, Python, python-calamine and lxml."""
    install_packages(["libpcre2-8-0"])  # conda-forge's package lacks the text
    yield "PCRE2, inside Qt", _read_text(Path("/usr/share/doc/libpcre2-8-0/copyright"))
    with tempfile.TemporaryDirectory() as directory:
        prefix = Path(directory, "environment")
        packages = (*NATIVE_LIBRARIES, "python-calamine")
        create_conda_environment(prefix, "the license texts", "--no-deps", *packages)
        for package, title in NATIVE_LIBRARIES.items():
            paths = sorted(_find_license_directory(prefix, package).iterdir())
            yield title, "\n".join(map(_read_text, paths))
        crate_licenses = _find_license_directory(prefix, "python-calamine") / "THIRDPARTY.yml"
        yield "The Rust crates in python-calamine", _format_crates(_read_text(crate_licenses))
    yield "libiconv, inside lxml", _read_text(COMMON_LICENSE_DIRECTORY / "LGPL-2.1")
    yield "Apache License 2.0", _read_text(COMMON_LICENSE_DIRECTORY / "Apache-2.0")


def _find_license_directory(prefix, package):
    (record,) = prefix.glob(f"conda-meta/{package}-[0-9]*.json")
    return Path(json.loads(_read_text(record))["extracted_package_dir"], "info", "licenses")


def _format_crates(crate_licenses):
    """List each crate in the wheel's SBOM, with its copyright lines from `crate_licenses` (YAML).

    Where a crate's license file has no copyright line, its authors are listed.
    """
    unescaped = re.sub(r"(\\[rn])+", "\n", crate_licenses)
    texts = {block.split()[0]: block for block in unescaped.split("- package_name: ")[1:]}
    sbom = distribution("python-calamine").read_text("sboms/python-calamine.cyclonedx.json")
    lines = ["The MIT, BSD, Unicode and zlib terms are printed above, and Apache's below.", ""]
    for crate in json.loads(sbom)["components"]:
        name = crate["name"]
        copyrights = COPYRIGHT_LINE.findall(texts.get(name, "")) + CRATE_COPYRIGHTS.get(name, [])
        authors = re.sub(r" <.*?>", "", crate.get("author") or f"the {name} contributors")
        lines.append(f"{name}: {crate['licenses'][0]['expression']}")
        lines += (f"    {line}" for line in dict.fromkeys(copyrights or [f"By {authors}"]))
    return "\n".join(lines)


def _read_text(path):
    return path.read_text(encoding="utf-8")


def main():
    separator = "=" * 60
    for file_name, read_licenses in (
        ("1-qt.txt", read_qt_licenses),
        ("2-fonts.txt", read_font_licenses),
        ("3-libraries.txt", read_library_licenses),
    ):
        texts = (
            f"{separator}\n{title}\n{separator}\n\n{text.rstrip()}\n"
            for title, text in read_licenses()
        )
        path = LICENSE_DIRECTORY / file_name
        path.write_text("\n".join(texts), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
