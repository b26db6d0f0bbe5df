# The PyInstaller spec for all platforms. build.py runs it after rendering the icons.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import linux.installer
import macos.installer
import windows.installer
from tools.product import ICON_DIRECTORY, NAME, RUNTIME_DIRECTORY_NAME, TITLE, VERSION
from tools.provision import PACKAGING_DIRECTORY, ROOT

UNUSED_MODULES = """
    _hashlib _ssl _uuid ssl sqlite3 tkinter readline curses setuptools pkg_resources yaml
    pydoc_data numpy.f2py numpy.testing
    lxml.builder lxml.html lxml.isoschematron lxml.objectify lxml.sax
    PIL._avif PIL._imagingcms PIL._imagingft PIL._imagingtk PIL.ImageQt PIL.ImageTk
    PySide6.QtDBus PySide6.QtNetwork PySide6.QtTest PySide6.QtUiTools
    pyqtgraph.examples pyqtgraph.opengl
""".split()
# `import sympy` needs sympy.plotting itself, but none of these.
UNUSED_SYMPY_MODULES = """
    sympy.testing sympy.plotting.pygletplot.plot sympy.physics mpmath.tests
    IPython matplotlib pyglet scipy gmpy gmpy2 flint sage pytest
""".split()
QT_PLUGINS = """
    qxcb qwindows qcocoa qoffscreen qsvg qsvgicon
    qwayland xdg-shell bradient
    composeplatforminputcontextplugin ibusplatforminputcontextplugin
""".split()
QT_LIBRARIES = "Core DBus Gui OpenGL OpenGLWidgets Svg WaylandClient Widgets XcbQpa".split()
# Windows 10 provides the first three. The app uses no OpenGL, nor pyqtgraph's color maps or logo.
UNUSED_FILES = re.compile(
    "ucrtbase|api-ms-win-|bcryptprimitives|opengl32sw|pyqtgraph/(colors/maps|icons/peegee)/"
)


def should_bundle(destination):
    path = Path(destination)
    if "plugins" in path.parts and "PySide6" in path.parts:
        return path.stem.removeprefix("lib") in QT_PLUGINS
    if path.suffix == ".qm":
        return path.name == "qtbase_ko.qm"
    # libQt6Core.so.6, Qt6Core.dll, QtCore.framework, or macOS's bare link QtCore.
    if library := re.search(r"Qt6(\w+)\.(?:so|dll)|Qt(\w+)\.framework|^Qt(\w+)$", destination):
        return library[library.lastindex] in QT_LIBRARIES
    return not UNUSED_FILES.search(path.as_posix())


# Collected as data files, __init__.py included, since the app locates them by its __file__.
resources = [
    (str(path), str("gd_visualizer_resources" / path.parent.relative_to(ROOT / "resources")))
    for path in (ROOT / "resources").rglob("*")
    if path.is_file() and path.suffix not in (".pyc", ".po", ".pot")
]
chardet_modules = collect_submodules("chardet")  # its compiled modules hide their imports
analysis = Analysis(
    [str(PACKAGING_DIRECTORY / "launcher.py")],
    pathex=[str(ROOT)],
    datas=[
        *resources,
        *collect_data_files("chardet"),
        *collect_data_files("ziamath"),
        *collect_data_files("ziafont"),
        *collect_data_files("latex2mathml"),
        *collect_data_files("pptx"),
        *copy_metadata("latex2mathml"),  # it reads its own version on import
    ],
    # These are imported dynamically.
    hiddenimports=["PySide6.QtOpenGL", "ziamath.fonts", "ziafont.fonts", *chardet_modules],
    excludes=[*UNUSED_MODULES, *UNUSED_SYMPY_MODULES],
    # pptx opens oxml/../templates, so its directories must exist.
    module_collection_mode={"pptx": "pyc"},
    # The archive deflates each module separately; xz compresses separate files far better.
    noarchive=sys.platform == "linux",
)
if sys.platform == "linux":
    analysis.exclude_system_libraries()  # the .deb depends on them, so they get security updates
    analysis.binaries = linux.installer.add_python_libraries(analysis.binaries)
binaries, datas = (
    [entry for entry in entries if should_bundle(entry[0])]
    for entries in (analysis.binaries, analysis.datas)
)
archive = PYZ(analysis.pure)


def make_executable(name, **options):
    layout = {"exclude_binaries": True, "contents_directory": RUNTIME_DIRECTORY_NAME}
    return EXE(archive, analysis.scripts, name=name, upx=False, **layout, **options)


if sys.platform == "win32":
    # A Windows executable targets either the GUI or the console subsystem, so build one of each.
    executables = [
        make_executable(
            name,
            console=console,
            icon=str(ICON_DIRECTORY / "app.ico"),
            version=windows.installer.make_version_info(name),
        )
        for name, console in ((TITLE, False), (NAME, True))
    ]
else:
    executables = [make_executable(NAME, console=sys.platform != "darwin")]
collection = COLLECT(*executables, binaries, datas, name=NAME, upx=False)

if sys.platform == "darwin":
    BUNDLE(
        collection,
        name=f"{TITLE}.app",
        icon=str(ICON_DIRECTORY / "app.icns"),
        bundle_identifier=macos.installer.BUNDLE_IDENTIFIER,
        version=VERSION,
        info_plist=macos.installer.INFO_PLIST,
    )
