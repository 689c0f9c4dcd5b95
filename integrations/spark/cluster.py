"""A standalone Spark cluster on loopback, for the test and the benchmark."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Self

HOST = "127.0.0.1"
HERE = Path(__file__).parent
PROGRAMS = Path(sys.executable).parent


def free_port() -> int:
    with socket.socket() as s:
        s.bind((HOST, 0))
        return int(s.getsockname()[1])


def wait_until(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 600
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain until {what}")
        time.sleep(0.1)


def build_chaintag(folder: Path) -> Path:
    binary = folder / "chaintag"
    subprocess.run(["go", "build", "-o", binary, "./cmd/chaintag"], cwd=HERE / "../..", env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    return binary


class Cluster:
    """A master and two workers of one core each. Their logs go to the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.port, self.page = free_port(), free_port()
        self.url = f"spark://{HOST}:{self.port}"
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        try:
            self.start("master", "spark-class", "org.apache.spark.deploy.master.Master", f"--port={self.port}", f"--webui-port={self.page}")
            wait_until("the master is up", self.state)
            for name in "worker1", "worker2":
                flags = ["--cores=1", "--memory=2g", "--webui-port=0", f"--work-dir={self.folder / name}"]
                self.start(name, "spark-class", "org.apache.spark.deploy.worker.Worker", *flags, self.url)
            wait_until("both workers have joined", lambda: self.state().get("aliveworkers") == 2)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for name in list(self.processes):
            self.kill(name)

    def start(self, name: str, program: str, *arguments: str | Path) -> subprocess.Popen[bytes]:
        settings = {
            "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}",
            "PYSPARK_PYTHON": sys.executable,
            "SPARK_LOCAL_IP": HOST,
            "SPARK_LOCAL_HOSTNAME": HOST,
            "SPARK_LOCAL_DIRS": str(self.folder / "scratch"),
            "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
        }
        words = [word for a in arguments for word in (str(a).split("=", 1) if program == "spark-class" else [str(a)])]
        with open(self.folder / f"{name}.log", "wb") as log:
            process = subprocess.Popen([PROGRAMS / program, *words], env=os.environ | settings, cwd=self.folder, stdout=log, stderr=log, start_new_session=True)
        self.processes[name] = process
        return process

    def submit(self, *arguments: str | Path) -> subprocess.Popen[bytes]:
        """Starts tag.py, with a task for each input file."""
        settings = ["--conf", "spark.ui.enabled=false", "--conf", "spark.sql.files.openCostInBytes=1g"]
        return self.start("driver", "spark-submit", "--master", self.url, *settings, HERE.resolve() / "tag.py", *arguments)

    def kill(self, name: str) -> None:
        """Ends a process at once, with its executors, as if their machine had failed."""
        process = self.processes.pop(name)
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def log(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text(errors="replace")

    def state(self) -> dict[str, object]:
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://{HOST}:{self.page}/json/") as page:
                return dict(json.load(page))
        except OSError:
            return {}
