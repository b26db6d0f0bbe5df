; The Windows setup program. installer.py defines VERSION, RUNTIME_DIRECTORY_NAME, APP_DIRECTORY,
; SIZE_KIB, ICON_FILE and OUTPUT_FILE.
Unicode true
; 64-bit where NSIS has the stub (Debian's does), so that Wine needs no 32-bit support.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define TITLE "GD Visualizer"
!define GUI_EXECUTABLE "$INSTDIR\${TITLE}.exe"
!define CLI_EXECUTABLE "$INSTDIR\gd-visualizer.exe"
!define LESSON_PROGID "GDVisualizer.Lesson"
!define CLASSES_KEY "Software\Classes"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\GDVisualizer"

Name "${TITLE}"
OutFile "${OUTPUT_FILE}"
BrandingText "${TITLE} ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\${TITLE}"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!define MUI_ICON "${ICON_FILE}"
!define MUI_UNICON "${ICON_FILE}"
!define MUI_FINISHPAGE_RUN "${GUI_EXECUTABLE}"
!define MUI_LANGDLL_ALLLANGUAGES
!define MUI_LANGDLL_WINDOWTITLE "${TITLE}"
!define MUI_LANGDLL_INFO "Language / 언어"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Korean
!insertmacro MUI_RESERVEFILE_LANGDLL

LangString LessonTypeName ${LANG_ENGLISH} "${TITLE} lesson"
LangString LessonTypeName ${LANG_KOREAN} "${TITLE} 수업"
LangString AppRunning ${LANG_ENGLISH} "${TITLE} is open. Close it, then try again."
LangString AppRunning ${LANG_KOREAN} "${TITLE}가 실행 중입니다. 종료한 뒤 다시 시도하세요."
LangString UnsupportedWindows ${LANG_ENGLISH} "${TITLE} needs Windows 10 version 1809 or later."
LangString UnsupportedWindows ${LANG_KOREAN} "${TITLE}는 Windows 10 버전 1809 이상에서 실행됩니다."

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "${TITLE}"
VIAddVersionKey /LANG=0 ProductVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileDescription "${TITLE} setup"
VIAddVersionKey /LANG=0 LegalCopyright "${TITLE} contributors"

; A running executable cannot be opened for writing. Continuing would leave a partial installation.
!macro RequireClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION $(AppRunning) /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Deletes only installed files: the user may keep lessons in $INSTDIR.
!macro RemoveApp
  !insertmacro RequireClosed "${GUI_EXECUTABLE}"
  !insertmacro RequireClosed "${CLI_EXECUTABLE}"
  RMDir /r "$INSTDIR\${RUNTIME_DIRECTORY_NAME}"
  Delete "${GUI_EXECUTABLE}"
  Delete "${CLI_EXECUTABLE}"
  Delete "$INSTDIR\third-party-notices.txt"
!macroend

!macro NotifyAssociationsChanged
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${AtLeastBuild} 17763  ; version 1809, the oldest that Qt supports
    MessageBox MB_ICONSTOP $(UnsupportedWindows) /SD IDOK
    Abort
  ${EndIf}
  !insertmacro MUI_LANGDLL_DISPLAY
FunctionEnd

Function un.onInit
  ReadRegStr $0 HKCU "${UNINSTALL_KEY}" Language
  ${If} $0 != ""
    StrCpy $LANGUAGE $0
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveApp  ; an older version's libraries must not mix with these
  SetOutPath "$INSTDIR"
  File /r "${APP_DIRECTORY}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$DOCUMENTS"  ; the shortcut's working directory, where file dialogs open
  CreateShortcut "$SMPROGRAMS\${TITLE}.lnk" "${GUI_EXECUTABLE}"

  WriteRegStr HKCU "${CLASSES_KEY}\.gdv" "" "${LESSON_PROGID}"
  WriteRegStr HKCU "${CLASSES_KEY}\${LESSON_PROGID}" "" $(LessonTypeName)
  WriteRegStr HKCU "${CLASSES_KEY}\${LESSON_PROGID}\DefaultIcon" "" '"${GUI_EXECUTABLE}",0'
  WriteRegStr HKCU "${CLASSES_KEY}\${LESSON_PROGID}\shell\open\command" "" '"${GUI_EXECUTABLE}" "%1"'
  !insertmacro NotifyAssociationsChanged

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "${TITLE}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${GUI_EXECUTABLE}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" Language $LANGUAGE
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${SIZE_KIB}
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveApp
  Delete "$SMPROGRAMS\${TITLE}.lnk"
  ReadRegStr $0 HKCU "${CLASSES_KEY}\.gdv" ""
  ${If} $0 == "${LESSON_PROGID}"  ; another app may have registered the extension since
    DeleteRegKey HKCU "${CLASSES_KEY}\.gdv"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES_KEY}\${LESSON_PROGID}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro NotifyAssociationsChanged
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
