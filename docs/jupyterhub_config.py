"""JupyterHub for the course on one Linux server. Run it as root; jupyterhub.md has the steps."""

import sys
from importlib.util import find_spec
from pathlib import Path

c = get_config()  # noqa: F821

# Put your institution's HTTPS proxy in front of this address.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# Students sign in with their own accounts on this server, and their code runs under those accounts.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"students", "teachers"}
c.JupyterHub.spawner_class = "localprocess"

# The copy is made as the student, never as root. If it fails (a full disk), they still get their server.
c.Spawner.cmd = [
    "/bin/sh",
    "-c",
    '"$0" -P -m labkit copy "$HOME/my_course" --no-solutions; exec "$0" -P -m jupyterhub.singleuser "$@"',
    sys.executable,
]
c.Spawner.notebook_dir = "~/my_course"
c.Spawner.default_url = "/lab/tree/notebooks/00_start_here.ipynb"
c.Spawner.http_timeout = 300  # seconds; a whole class signs in at once

# The class already fills the cores, so more threads for each student would only get in each other's way.
c.Spawner.environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}

# No news pop-up covers the lesson, and a write-up's long lines wrap.
c.Spawner.environment["JUPYTER_CONFIG_PATH"] = str(Path(find_spec("labkit").origin).parent / "cli/jupyter")
c.Spawner.args = [
    "--MappingKernelManager.kernel_manager_class=labkit_server.Kernel",  # hints under Python's errors
    "--MappingKernelManager.transport_encryption=required",  # every account can reach a kernel's ports
    "--MappingKernelManager.cull_idle_timeout=3600",  # each notebook that was opened holds a kernel
    "--MappingKernelManager.cull_connected=True",
    "--ServerApp.contents_manager_class=labkit_server.Contents",  # a saved explorer keeps its picture
    "--ServerApp.shutdown_no_activity_timeout=3600",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
