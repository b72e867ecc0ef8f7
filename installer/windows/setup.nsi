; The installer. build.py defines VERSION, STAGE, OUT and KILOBYTES.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh

!define NAME "Intake Planner"
!define APPS "Software\Microsoft\Windows\CurrentVersion\Uninstall\IntakePlanner"
!define PROJECT "IntakePlanner.Project"
; Only this folder is ever deleted whole, so what a user keeps beside it is safe.
!define FILES "$INSTDIR\planner-files"

Name "${NAME}"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${APPS}" InstallLocation
BrandingText "${NAME} ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey FileDescription "${NAME} setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "See Help, About"

!define MUI_ICON "${STAGE}/icon.ico"
!define MUI_UNICON "${STAGE}/icon.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} ${VERSION} for you alone. It needs no \
administrator rights and no internet.$\r$\n$\r$\nAn older version is replaced. Your projects and \
workbooks stay as they are."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Start
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${NAME} will be removed. Your projects and workbooks stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a library that a running program has loaded.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "${FILES}\python311.dll"
    ClearErrors
    FileOpen $0 "${FILES}\python311.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${NAME} is open. Save your work, \
close it, and press Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 3
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro ChangePath HOW
  nsExec::Exec '"${FILES}\python.exe" "${FILES}\user_path.py" ${HOW}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro RefreshIcons
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro WaitUntilClosed
  SetDetailsPrint textonly
  RMDir /r "${FILES}"
  SetOutPath "${FILES}"
  File /r "${STAGE}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$PROFILE"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${FILES}\pythonw.exe" "-m intake_planner" "${FILES}\icon.ico"
  CreateShortcut "$DESKTOP\${NAME}.lnk" "${FILES}\pythonw.exe" "-m intake_planner" "${FILES}\icon.ico"

  WriteRegStr HKCU "Software\Classes\.intake" "" "${PROJECT}"
  WriteRegStr HKCU "Software\Classes\${PROJECT}" "" "${NAME} project"
  WriteRegStr HKCU "Software\Classes\${PROJECT}\DefaultIcon" "" "${FILES}\icon.ico"
  WriteRegStr HKCU "Software\Classes\${PROJECT}\shell\open" FriendlyAppName "${NAME}"
  WriteRegStr HKCU "Software\Classes\${PROJECT}\shell\open\command" "" \
    '"${FILES}\pythonw.exe" -m intake_planner "%1"'
  !insertmacro RefreshIcons

  WriteRegStr HKCU "${APPS}" DisplayName "${NAME}"
  WriteRegStr HKCU "${APPS}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${APPS}" DisplayIcon "${FILES}\icon.ico"
  WriteRegStr HKCU "${APPS}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${APPS}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${APPS}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${APPS}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${APPS}" NoModify 1
  WriteRegDWORD HKCU "${APPS}" NoRepair 1
  !insertmacro ChangePath add
SectionEnd

Function Start
  Exec '"${FILES}\pythonw.exe" -m intake_planner'
FunctionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  SetDetailsPrint textonly
  !insertmacro ChangePath remove
  Delete "$SMPROGRAMS\${NAME}.lnk"
  Delete "$DESKTOP\${NAME}.lnk"
  ReadRegStr $0 HKCU "Software\Classes\.intake" ""
  ${If} $0 == "${PROJECT}"
    DeleteRegKey HKCU "Software\Classes\.intake"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\${PROJECT}"
  !insertmacro RefreshIcons
  RMDir /r "${FILES}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${APPS}"
SectionEnd
