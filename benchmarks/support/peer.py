"""browser-use, in an environment of its own, with everything that would reach beyond loopback switched off."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from longtap.devices.web import find_browser

from . import REPOSITORY
from .measure import progress, run_process

REQUIREMENT = "browser-use==0.13.14"
ENVIRONMENT = REPOSITORY / ".cache" / REQUIREMENT.replace("==", "-")
DRIVER = Path(__file__).with_name("peer_driver.py")
VIEWPORT = (1920, 1080)  # Its default when headless.
SWITCHED_OFF = {
    "ANONYMIZED_TELEMETRY": "false",
    "BROWSER_USE_CALCULATE_COST": "false",
    "BROWSER_USE_CLOUD_HINTS": "false",
    "BROWSER_USE_CLOUD_SYNC": "false",
    "BROWSER_USE_DISABLE_EXTENSIONS": "1",
    "BROWSER_USE_VERSION_CHECK": "false",
    "NO_PROXY": "127.0.0.1",
}
SCRATCH_FOLDERS = ("BROWSER_USE_CONFIG_DIR", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME")


def install():
    stamp = ENVIRONMENT / "installed"
    if not stamp.exists():
        progress(f"Installing {REQUIREMENT} into {ENVIRONMENT}")
        subprocess.run([sys.executable, "-m", "venv", "--clear", ENVIRONMENT], check=True)
        subprocess.run([ENVIRONMENT / "bin" / "pip", "install", "--quiet", REQUIREMENT], check=True)
        stamp.touch()


def run(job, **settings):
    """Run one of the driver's jobs in a new process."""
    settings |= {"browser": _browser(), "viewport": VIEWPORT}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folders = dict.fromkeys(SCRATCH_FOLDERS, scratch)
        # With -P the driver's neighbours cannot shadow a module of the peer's.
        command = (ENVIRONMENT / "bin" / "python", "-P", DRIVER, job, json.dumps(settings))
        return run_process(*command, **SWITCHED_OFF, **folders)


def _browser():
    """The same one that longtap uses."""
    return str(find_browser() or sys.exit("Both tools need one installed browser: install it or set LONGTAP_BROWSER."))


def contacts_task(people):
    return "Add these contacts:\n" + "\n".join(", ".join(person.values()) for person in people)


def ideal_reply(request):
    """The scripted stand-in: as few turns and words as browser-use allows, from what is in the request alone."""
    task = request.text.partition("<user_request>")[2].partition("</user_request>")[0]
    people = re.findall(r"^(.+), (.+), (\S+@\S+)$", task, re.MULTILINE)
    page = request.text.rpartition("<browser_state>")[2]

    def index_of(pattern):
        return int(re.search(rf"\[(\d+)\]<{pattern}", page)[1])

    def click(label):
        return {"click": {"index": index_of(rf"button[^>]*>\s*{label}")}}

    if heading := re.search(r"Contacts \((\d+)\)", page):
        saved = int(heading[1])
        actions = [click("Add") if saved < len(people) else {"done": {"text": "Added.", "success": True}}]
    else:
        saved = int(re.findall(r"(\d+) saved", request.text)[-1])
        fields = zip(("name", "phone", "email"), people[saved], strict=True)
        actions = [{"input": {"index": index_of(f"input[^>]*name={name}"), "text": text}} for name, text in fields]
        actions.append(click("Save"))
    return json.dumps({"memory": f"{saved} saved", "action": actions})
