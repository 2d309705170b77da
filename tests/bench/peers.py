"""Installs the tools that agdr is timed against, each from its registry. They need Node.js 26."""

import json
import subprocess
import venv
from typing import NamedTuple

LOG4BRAINS_SCRIPT = """
const { Log4brains } = require("@log4brains/core");
Log4brains.create(process.argv[2]).searchAdrs().then((records) => console.log(JSON.stringify(records)));
"""


class Peer(NamedTuple):
    command: list
    version: str


def run_command(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout.strip()


def install_peers(directory):
    """Return each peer by name. An earlier installation in `directory` is used again."""
    scripts, modules = directory / "python" / "bin", directory / "node_modules"
    if not modules.exists():
        venv.create(directory / "python", with_pip=True)
        run_command(scripts / "python", "-m", "pip", "install", "jupytext")
        (directory / "package.json").write_text("{}")
        run_command("npm", "install", "@log4brains/core", "@adrkit/cli", cwd=directory)
    (directory / "log4brains.js").write_text(LOG4BRAINS_SCRIPT)
    assert run_command("node", "--version").startswith("v26."), "the peers are timed on Node.js 26"

    def read_version(package):
        return json.loads((modules / package / "package.json").read_text())["version"]

    return {
        "adrkit": Peer(["node", modules / ".bin" / "adr"], read_version("@adrkit/cli")),
        "log4brains": Peer(["node", directory / "log4brains.js"], read_version("@log4brains/core")),
        "jupytext": Peer([scripts / "jupytext"], run_command(scripts / "jupytext", "--version")),
    }
