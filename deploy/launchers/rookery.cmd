@echo off
rem Runs Rookery from a release. Standard output may be carrying MCP, so all else goes to standard error.
setlocal DisableDelayedExpansion
for %%i in ("%~dp0..") do set "rookery_root=%%~fi"
rem Else a java.bat in the working folder would come before the PATH.
set "NoDefaultCurrentDirectoryInExePath=1"
set "rookery_java=java"
if defined JAVA_HOME set "rookery_java=%JAVA_HOME%\bin\java.exe"

set "rookery_build=%rookery_root%\run\windows"
set "rookery_origin="
if exist "%rookery_build%\origin" set /p rookery_origin=<"%rookery_build%\origin"
if "%rookery_origin%"=="%rookery_root%" goto run
"%rookery_java%" -cp "%rookery_root%\lib\*" dev.rookery.host.Preparation "%rookery_root%" "%rookery_build%" --no-cache 1>&2 <NUL
if %ERRORLEVEL% EQU 0 goto run
echo rookery: it needs Java 21 or newer, through JAVA_HOME or the PATH, and a folder that you can write. 1>&2
exit /b 1

:run
"%rookery_java%" "@%rookery_build%\gateway.args" "-Drookery.launcher=%~f0" "-Drookery.build=%rookery_build%" %ROOKERY_JAVA_OPTS% dev.rookery.gateway.cli.Main %*
exit /b %ERRORLEVEL%
