"""Each way to install. The other tests run on an installation from the folder."""

import os
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from conftest import REPOSITORY

EXECUTABLES = {"linux": ("chaintag", b"\x7fELF"), "macosx": ("chaintag", b"\xcf\xfa\xed\xfe"), "win_": ("chaintag.exe", b"MZ")}


def install_and_redact(folder, *arguments, env=os.environ):
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, *arguments], env=env, check=True)
    assert sorted(path.name.split("-")[0] for path in folder.iterdir()) == ["bin", "chaintag", "chaintag"]  # and no dependency
    script = "import chaintag; print(chaintag.load().redact('Susan Miller left.'))"
    assert subprocess.check_output([sys.executable, "-S", "-c", script], cwd=folder, env={"PATH": ""}) == b"[PER] left.\n"


def test_the_package_is_typed_and_has_the_command():
    assert {"py.typed", "NOTICE"} <= {file.name for file in metadata.files("chaintag")}
    assert subprocess.check_output([Path(sys.executable).parent / "chaintag", "--version"]).startswith(b"chaintag")


def test_from_a_git_url(tmp_path):
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=REPOSITORY, text=True).strip()
    install_and_redact(tmp_path, f"git+{REPOSITORY.as_uri()}@{commit}#subdirectory=integrations/python")


def test_from_a_wheel_without_go(tmp_path):
    if not (dist := os.environ.get("CHAINTAG_DIST")):
        pytest.skip("CHAINTAG_DIST must name the folder that .ci/release wrote")
    install_and_redact(tmp_path, "--no-index", "--find-links", dist, "chaintag", env={"PATH": ""})
    wheels = sorted(Path(dist).glob("*.whl"))
    assert len(wheels) == 6
    for wheel in wheels:
        name, magic = next(executable for system, executable in EXECUTABLES.items() if system in wheel.name)
        with zipfile.ZipFile(wheel) as archive, archive.open(f"chaintag/{name}") as binary:
            assert binary.read(len(magic)) == magic
