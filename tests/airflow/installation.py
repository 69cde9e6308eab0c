"""Installs Airflow in an environment of its own, and keeps one process of it for all tests."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from schemaloom.programs import toolchain

from tests.toolchains import ROOT

REQUIREMENT = "apache-airflow==3.4.1"
INSIDE = Path(__file__).with_name("inside")
_SETTINGS = {
    "CORE__LOAD_EXAMPLES": "False",
    "CORE__HOSTNAME_CALLABLE": "socket.gethostname",
    "CORE__DEFAULT_TASK_RETRIES": "3",
    "OPERATORS__DEFAULT_QUEUE": "celery_q",
    "SDK__COORDINATORS": json.dumps({"example": {"classpath": "coordinator.Coordinator"}}),
    "SDK__QUEUE_TO_COORDINATOR": json.dumps({"default": "example"}),
    "WORKERS__MIN_HEARTBEAT_INTERVAL": "0",
    "METRICS__OTEL_ON": "False",
    "METRICS__STATSD_ON": "False",
    "TRACES__OTEL_ON": "False",
    "SENTRY__SENTRY_ON": "False",
}


def installed():
    """The environment's Python. Once the packages are there, this takes no time."""
    (folder := ROOT / "build" / "airflow").mkdir(parents=True, exist_ok=True)
    python, uv = folder / "env" / "bin" / "python", [sys.executable, "-m", "uv", "--quiet"]
    with FileLock(folder / "lock"):
        if not python.exists():
            toolchain.run([*uv, "venv", "--clear", "--python", sys.executable, "env"], folder)
        toolchain.run([*uv, "pip", "install", "--python", str(python), REQUIREMENT], folder)
    return python


def environment_for(home):
    """The variables that keep Airflow to this folder, and off the network."""
    settings = {f"AIRFLOW__{key}": value for key, value in _SETTINGS.items()}
    return settings | {"AIRFLOW_HOME": str(home), "OTEL_SDK_DISABLED": "true"}


@contextmanager
def running_airflow(project, home):
    """Yields a function that calls one of inside/host.py. Airflow starts in the background."""
    foreign = ("AIRFLOW", "OTEL_", "PYTHON")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
    environment |= environment_for(home) | {
        "AIRFLOW__CORE__DAGS_FOLDER": str(project / "dags"),
        "PYTHONPATH": os.pathsep.join(map(str, [project, project / "generated" / "python"])),
    }
    log = home / "host.log"
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            [installed(), INSIDE / "start.py"],
            cwd=home,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
        ) as host,
    ):

        def call(function, **arguments):
            if host.poll() is None:
                print(json.dumps([function, arguments]), file=host.stdin, flush=True)
            answer = host.stdout.readline()
            assert answer, log.read_text("utf-8")[-6000:]
            return json.loads(answer)

        yield call
