"""A real JupyterHub on loopback, set up by docs/jupyterhub_config.py, for benchmarks/hub.py."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import requests

from tests.browser.lab import free_port

EXAMPLE = Path(__file__).parents[1] / "docs" / "jupyterhub_config.py"
PATIENCE = 600  # seconds

# Every student shares one password and this account, so that the trial makes no accounts on the machine.
TRIAL = """
load_subconfig({example!r})
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allowed_users = {names!r}
c.Authenticator.allow_all = False
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.args += ["--allow-root", "--LabApp.expose_app_in_browser=True"]
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.services = [dict(name="trial", api_token={token!r})]
c.JupyterHub.load_roles = [dict(name="trial", services=["trial"], scopes=["servers", "tokens", "read:users"])]
"""


def session_with(token: str) -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # no web proxy
    session.headers["Authorization"] = f"token {token}"
    return session


@dataclass(frozen=True)
class Hub:
    url: str
    token: str
    password: str
    pid: int
    log: Path

    def ask(self, method: str, path: str) -> requests.Response:
        answer = session_with(self.token).request(method, f"{self.url}/hub/api/{path}", timeout=PATIENCE)
        answer.raise_for_status()
        return answer

    def start_server(self, name: str) -> str:
        """Start a student's server, and return a token with that student's rights and no more."""
        self.ask("POST", f"users/{name}/server")
        while not (server := self.ask("GET", f"users/{name}").json()["servers"].get("", {})).get("ready"):
            if not server:
                raise RuntimeError(f"The server of {name} did not start:\n{self.log.read_text()[-3000:]}")
            time.sleep(0.5)
        return self.ask("POST", f"users/{name}/tokens").json()["token"]


@contextmanager
def local_hub(folder: Path, names: list[str]) -> Iterator[Hub]:
    token, password, ports = secrets.token_hex(24), secrets.token_hex(24), [free_port() for _ in range(3)]
    homes = str(folder / "homes" / "{username}")
    settings = TRIAL.format(
        example=str(EXAMPLE), password=password, names=set(names), homes=homes, ports=ports, token=token
    )
    (folder / "trial.py").write_text(settings)
    log = folder / "hub.log"
    with log.open("wb") as file:
        command = [sys.executable, "-m", "jupyterhub", "--config=trial.py"]
        environment = {**os.environ, "HOME": str(folder)}
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=file, stderr=file)
    hub = Hub(f"http://127.0.0.1:{ports[0]}", token, password, process.pid, log)
    try:
        deadline = time.monotonic() + PATIENCE
        while "JupyterHub is now running" not in log.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterHub did not start:\n{log.read_text()}")
            time.sleep(0.2)
        yield hub
    finally:
        process.terminate()  # the hub then stops its proxy and its servers
        with suppress(KeyboardInterrupt):
            process.wait(timeout=PATIENCE)
