"""Packages the frozen app as a .dmg."""

import platform

from tools.product import DIST_DIRECTORY, NAME, TITLE, VERSION, check_size
from tools.provision import run_command

BUNDLE_IDENTIFIER = f"app.{NAME}"
MINIMUM_VERSION = "14.0"  # the platform tag of the pinned wheels
_LESSON_TYPE_IDENTIFIER = f"{BUNDLE_IDENTIFIER}.lesson"
INFO_PLIST = {
    "CFBundleDevelopmentRegion": "en",
    "CFBundleLocalizations": ["en", "ko"],
    "LSMinimumSystemVersion": MINIMUM_VERSION,
    "LSApplicationCategoryType": "public.app-category.education",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": f"{TITLE} lesson",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_LESSON_TYPE_IDENTIFIER],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _LESSON_TYPE_IDENTIFIER,
            "UTTypeDescription": f"{TITLE} lesson",
            "UTTypeConformsTo": ["public.json"],
            "UTTypeTagSpecification": {"public.filename-extension": ["gdv"]},
        }
    ],
}


def get_installer_path():
    return DIST_DIRECTORY / f"{NAME}-{VERSION}-macos-{platform.machine()}.dmg"


def build_installer(frozen_directory):
    """Build the .dmg from PyInstaller's output in `frozen_directory`."""
    staging_directory = frozen_directory / "disk"
    # ditto preserves symlinks and code signatures.
    run_command("ditto", frozen_directory / f"{TITLE}.app", staging_directory / f"{TITLE}.app")
    (staging_directory / "Applications").symlink_to("/Applications")
    options = ("-ov", "-format", "ULFO", "-volname", TITLE)
    run_command(
        "hdiutil", "create", *options, "-srcfolder", staging_directory, get_installer_path()
    )
    check_size(get_installer_path())
