"""The installed program's files: a Windows Python that holds our wheel and the locked packages."""

from __future__ import annotations

import compileall
import io
import py_compile
import shutil
import subprocess
import sys
import zipfile
from importlib import resources
from pathlib import Path

from core.text.languages import LANGUAGES
from installer.windows.licences import collect_licences

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# conda keeps these in Library/bin, where only an activated environment finds them.
_LIBRARIES = "ffi-* libbz2 libcrypto-* libssl-* libexpat liblzma sqlite3"
_UNUSED = """
    Library Scripts Tools bin conda-meta etc include lib libs share
    Lib/ensurepip Lib/idlelib Lib/lib2to3 Lib/test Lib/tkinter Lib/turtledemo Lib/venv
    DLLs/_test* DLLs/_tkinter* vcamp140.dll vccorlib140.dll
    **/*.pdb **/*.lib **/*.pyi **/*.h **/*.hpp **/*.pyx **/*.pxd **/__pycache__
"""
# Qt's virtual keyboard must go in any case: it is under the GPL.
_UNUSED_IN_PACKAGES = """
    bin **/tests */include torch/bin torch/share *.dist-info/licenses *.dist-info/direct_url.json
    pyqtgraph/examples statsmodels/datasets/*/src
    PySide6/*.exe PySide6/qml PySide6/glue PySide6/metatypes PySide6/typesystems PySide6/resources
    PySide6/lib PySide6/doc PySide6/scripts PySide6/opengl32sw.dll
    PySide6/*Qml* PySide6/*Quick* PySide6/*Labs* PySide6/*Designer* PySide6/*Sql* PySide6/*Help*
    PySide6/plugins/designer PySide6/plugins/qml* PySide6/plugins/sqldrivers PySide6/plugins/tls
    PySide6/plugins/imageformats/qpdf.dll
    PySide6/plugins/platforminputcontexts PySide6/*VirtualKeyboard*
    *6/msvcp140*.dll *6/vcruntime140*.dll *6/concrt140.dll *6/vc*140.dll
"""


def stage(work: Path) -> Path:
    files, packages = work / "files", work / "files" / "Lib" / "site-packages"
    lines = (HERE / "python.lock").read_text(encoding="utf-8").splitlines()
    conda = ["micromamba", "create", "-qy", "--no-deps", "--always-copy", "--platform", "win-64"]
    locked = [line for line in lines if not line.startswith("#")]
    subprocess.run([*conda, "-c", "conda-forge", "-p", str(files), *locked], check=True)
    # uv, because pip would choose packages by the markers of the machine that builds.
    _uv("build", "--wheel", "--out-dir", work, ROOT)
    install = (
        "pip install --no-deps --link-mode copy --only-binary :all: "
        "--python-platform x86_64-pc-windows-msvc --python-version 3.11 --target"
    )
    _uv(*install.split(), packages, "-r", HERE / "packages.lock", *work.glob("*.whl"))
    licences = collect_licences(files, packages)
    (packages / "intake_planner" / "LICENCES.txt").write_text(licences, encoding="utf-8")

    for name in _LIBRARIES.split():
        (library,) = files.glob(f"Library/bin/{name}.dll")
        library.rename(files / "DLLs" / library.name)
    _delete(files, _UNUSED)
    _delete(packages, _UNUSED_IN_PACKAGES)
    spoken = tuple(f"qtbase_{language.code}" for language in LANGUAGES.values())
    for translation in (packages / "PySide6" / "translations").iterdir():
        if not translation.name.startswith(spoken):
            translation.unlink()
    # With this file, Python ignores the user's own Python and its settings.
    (files / "python311._pth").write_text(".\nDLLs\nLib\nLib/site-packages\n", encoding="utf-8")
    shutil.copy(HERE / "user_path.py", files)
    (files / "bin").mkdir()
    (files / "bin" / "intake-planner.exe").write_bytes(_command())
    # Otherwise the first Run would wait for torch to be compiled.
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    compileall.compile_dir(files, quiet=2, workers=0, stripdir=files, invalidation_mode=unchecked)
    return files


def _uv(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def _delete(folder: Path, patterns: str) -> None:
    for pattern in patterns.split():
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def _command() -> bytes:
    """The launcher that pip uses. A .cmd file would let the shell read the arguments twice."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr(
            "__main__.py",
            "from intake_planner.__main__ import start\n"
            "if __name__ == '__main__':\n"
            "    raise SystemExit(start())\n",
        )
    launcher = (resources.files("distlib") / "t64.exe").read_bytes()
    return launcher + b"#!<launcher_dir>\\..\\python.exe\n" + script.getvalue()
