"""The parts of the `android_world` package that longtap calls, with the rules that its source gives them.

The emulator is the stand-in phone. A task is a goal, a complexity and a check of the sandbox's stored state.
"""

import io
import math
import pickle
import re
import sys
import traceback
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType, SimpleNamespace
from xml.etree import ElementTree

import numpy
from PIL import Image

from tests.support.android.shell import run_command

STRINGS = {
    "text": "text", "class_name": "class", "package_name": "package", "content_description": "content-desc",
    "hint_text": "hint", "view_id_resource_name": "resource-id",
}  # fmt: skip
FLAGS = "checkable checked clickable enabled focused scrollable long_clickable password selected visible_to_user"


def forest_of(xml):
    """As android_env's protocol buffers: each window's nodes in a flat list, which refer to their children by id."""
    windows = []
    for root in ElementTree.fromstring(xml):
        ids = {node: number for number, node in enumerate(root.iter())}
        nodes = [_node(node, ids) for node in reversed(ids)]
        box = nodes[-1].bounds_in_screen
        windows.append(SimpleNamespace(window_type=1, bounds_in_screen=box, tree=SimpleNamespace(nodes=nodes)))
    return SimpleNamespace(windows=windows)


def _node(node, ids):
    sides = zip(("left", "top", "right", "bottom"), map(int, re.findall(r"\d+", node.get("bounds"))), strict=True)
    return SimpleNamespace(
        unique_id=ids[node],
        child_ids=[ids[child] for child in node],
        bounds_in_screen=SimpleNamespace(**dict(sides)),
        drawing_order=int(node.get("drawing-order")),
        is_editable=node.get("class").endswith("EditText"),
        **{field: node.get(name) for field, name in STRINGS.items()},
        **{f"is_{flag}": node.get(flag.replace("_", "-")) == "true" for flag in FLAGS.split()},
    )


class Env:
    def __init__(self, phone):
        self.phone = self.controller = phone
        self.interaction_cache = ""

    @property
    def orientation(self):
        return self.phone.display.rotation

    def get_state(self, wait_to_stabilize=False):
        display = self.phone.display
        while not (picture := self.phone.run(display.screenshot("jpeg"))):
            pass
        # The pixels are those of the device as it is built.
        pixels = numpy.asarray(Image.open(io.BytesIO(picture)).rotate(-90 * self.orientation, expand=True))
        return SimpleNamespace(pixels=pixels, forest=forest_of(self.phone.run(display.hierarchy()) or "<hierarchy/>"))

    def reset(self, go_home=False):
        if go_home:
            self.phone.run(self.phone.display.press(3))
        self.interaction_cache = ""

    def hide_automation_ui(self):
        pass

    def close(self):
        pass


def issue_generic_request(args, env, timeout_sec=10):
    assert args[0] == "shell"
    # adb joins its arguments with spaces, and quotes nothing.
    line = " ".join(args[1:])
    assert line.endswith(" || true"), "The controller runs a command that fails a second time."
    printed = b"".join(env.run(run_command(env, command)) for command in line.split(" && "))
    return SimpleNamespace(status=1, Status=SimpleNamespace(OK=1), generic=SimpleNamespace(output=printed))


def get_adb_activity(name):
    """Its patterns match the start of a name, and it lists apps that are not installed."""
    table = {"simple contacts": "com.example.app1/.Main", "mess": "com.absent.messenger/.Main"}
    return next((activity for pattern, activity in table.items() if re.match(pattern, name.lower())), None)


@dataclass
class AgentInteractionResult:
    done: bool
    data: dict


class EnvironmentInteractingAgent:
    def __init__(self, env, name="", transition_pause=1.0):
        self.env, self.name = env, name

    def reset(self, go_home=False):
        self.env.reset(go_home=go_home)


class Suite(dict):
    pass


def create_suite(task_registry, n_task_combinations=1, seed=None, tasks=None):
    if unknown := set(tasks or ()) - set(task_registry):
        raise ValueError(f"Task {unknown.pop()} not found in the task registry.")
    return Suite({name: [task_registry[name]] * n_task_combinations for name in sorted(tasks or task_registry)})


class IncrementalCheckpointer:
    def __init__(self, directory):
        self.directory = Path(directory)
        self.directory.mkdir(exist_ok=True)


def run(suite, agent, checkpointer, process_episodes_fn):
    records = []
    for name, instances in suite.items():
        for number, task in enumerate(instances):
            file = checkpointer.directory / f"{name}_{number}"
            if file.exists():
                records.append(pickle.loads(file.read_bytes()))
                if records[-1]["exception_info"] is None:
                    continue
            records.append({"task_template": name, "instance_id": number, **_run_task(task, agent)})
            file.write_bytes(pickle.dumps(records[-1]))
            process_episodes_fn(records, print_summary=True)
    return records


def _run_task(task, agent):
    try:
        agent.reset(True)
        steps = []
        while len(steps) < int(10 * task.complexity) and not (steps and steps[-1].done):
            steps.append(agent.step(task.goal))
            assert "step_number" not in steps[-1].data
            print(f"Completed step {len(steps)}.")
        score = float(task.is_successful(agent.env)) if steps[-1].done else 0.0
    except Exception:  # noqa: BLE001
        return {"is_successful": math.nan, "episode_length": math.nan, "exception_info": traceback.format_exc()}
    return {"is_successful": score, "episode_length": len(steps), "exception_info": None}


def install(monkeypatch, env, tasks):
    """Makes the mock importable, and has longtap's modules import it afresh."""

    class TaskRegistry:
        ANDROID_WORLD_FAMILY = "android_world"

        def get_registry(self, family):
            return tasks

    def load_and_setup_env(console_port, emulator_setup, adb_path, grpc_port):
        return env

    contents = {
        "": [],
        ".agents": [],
        ".agents.base_agent": [AgentInteractionResult, EnvironmentInteractingAgent],
        ".checkpointer": [IncrementalCheckpointer],
        ".registry": [TaskRegistry],
        ".suite_utils": [create_suite, run],
        ".env": [],
        ".env.adb_utils": [issue_generic_request, get_adb_activity],
        ".env.device_constants": [],
        ".env.env_launcher": [load_and_setup_env],
    }
    for suffix, members in contents.items():
        module = ModuleType(name := f"android_world{suffix}")
        vars(module).update({member.__name__: member for member in members}, __spec__=ModuleSpec(name, None))
        monkeypatch.setitem(sys.modules, name, module)
    sys.modules["android_world.env.device_constants"].DT = datetime(2023, 10, 15, 15, 34, tzinfo=UTC)
    for name in [name for name in sys.modules if name.startswith("longtap.evaluation.androidworld.")]:
        del sys.modules[name]
