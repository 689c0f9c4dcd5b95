"""Puts the command in the wheel. It is built here with Go, unless .ci/release supplies it in the environment."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


def version() -> str:
    """Spells that of a release as Python does: v1.2.0-rc1 is 1.2.0rc1, and v1.2.0-test is 1.2.0+test."""
    release = os.environ.get("CHAINTAG_WHEEL_VERSION", "0.dev0")
    return re.sub(r"-(?!(alpha|beta|rc|dev)\.?\d*$)", "+", release.removeprefix("v"), count=1)


def build_command(repository: Path, folder: str) -> Path:
    if not (repository / "cmd/chaintag").is_dir() or not shutil.which("go"):
        raise RuntimeError("to build chaintag takes Go and the whole repository; install Go, or install a wheel of a release")
    build = ["go", "build", "-trimpath", "-ldflags=-s -w", "-o", folder, "./cmd/chaintag"]
    subprocess.run(build, cwd=repository, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    return next(Path(folder).iterdir())


class Hook(BuildHookInterface):  # type: ignore[misc, type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        repository = Path(self.root).parents[1]
        binary = Path(os.environ.get("CHAINTAG_WHEEL_BINARY") or build_command(repository, self.scratch.name))
        platform = os.environ.get("CHAINTAG_WHEEL_PLATFORM") or next(iter(platform_tags()))
        build_data["tag"], build_data["pure_python"] = f"py3-none-{platform}", False
        build_data["extra_metadata"] = {str(repository / name): name for name in ("LICENSE", "NOTICE")}
        if version == "editable":
            shutil.copy(binary, Path(self.root, "src/chaintag"))
        else:
            build_data["force_include"][str(binary)] = f"chaintag/{binary.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
