; The Windows installer. It needs no administrator. packaging/build.py gives VERSION, SOURCE, ICON and OUTPUT.

!ifdef AMD64  ; Wine without its 32-bit half runs no other
  Target amd64-unicode
!else
  Unicode true
!endif
!include MUI2.nsh
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\srdesk"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\srdesk.exe"

Name "srdesk"
OutFile "${OUTPUT}"
RequestExecutionLevel user
InstallDir "$LOCALAPPDATA\Programs\srdesk"
SetCompressor /SOLID lzma
ManifestDPIAware true
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "srdesk"
VIAddVersionKey FileDescription "srdesk installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "AGPL-3.0-or-later"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only what was installed is removed, so a review that was saved in this folder survives.
!macro RemoveProgram
  retry:
  ClearErrors
  Delete "$INSTDIR\srdesk.exe"
  IfErrors 0 closed
  MessageBox MB_RETRYCANCEL "srdesk is open. Close it, then try again." /SD IDCANCEL IDRETRY retry
  Abort
  closed:
  Delete "$INSTDIR\srdesk-cli.exe"
  RMDir /r "$INSTDIR\_internal"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x8000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${SOURCE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\srdesk.lnk" "$INSTDIR\srdesk.exe"
  WriteRegStr HKCU "Software\Classes\.srdesk" "" "srdesk.review"
  WriteRegStr HKCU "Software\Classes\srdesk.review" "" "srdesk review"
  WriteRegStr HKCU "Software\Classes\srdesk.review\DefaultIcon" "" "$INSTDIR\srdesk.exe,0"
  WriteRegStr HKCU "Software\Classes\srdesk.review\shell\open\command" "" '"$INSTDIR\srdesk.exe" "%1"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "srdesk"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\srdesk.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  !insertmacro TellExplorer
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\srdesk.lnk"
  DeleteRegKey HKCU "Software\Classes\.srdesk"
  DeleteRegKey HKCU "Software\Classes\srdesk.review"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro TellExplorer
SectionEnd
