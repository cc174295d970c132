"""The commands of Android's shell that the stand-in knows. Any other is recorded as a fault."""

import hashlib
import re
import shlex

from tests.support.android.display import LAUNCHER

_SINGLE_QUOTED = re.compile(r"""'[^']*'|"'\"""")
_SPECIAL = re.compile(r"""[;&|<>$`()"\\*?#~\n]""")


async def run_command(phone, line):
    """What the command prints, as bytes."""
    phone.commands.append(line)
    line = line.removesuffix(" || true")
    if _SPECIAL.search(_SINGLE_QUOTED.sub("", line)):
        raise AssertionError(f"Unquoted text reached the shell: {line}")
    printed = await _run(phone, phone.display, shlex.split(line))
    return printed if isinstance(printed, bytes) else f"{printed}\n".encode()


async def _run(phone, display, words):
    match words:
        case ["toybox", "md5sum", path] if path in phone.files:
            return f"{hashlib.md5(phone.files[path]).hexdigest()}  {path}"
        case ["toybox", "md5sum", path]:
            return f"md5sum: {path}: No such file or directory"
        case ["getprop", name]:
            return phone.properties.get(name, "")
        case ["wm", "size"]:
            return "Physical size: {}x{}".format(*display.natural_size)
        case ["dumpsys", "input_method"]:
            return f"  mShowRequested=true mInputShown={str(bool(await display.call('hasKeyboard'))).lower()}"
        case ["am", "broadcast", "-a", _, "-d", _]:
            return "Broadcast completed: result=0"
        case ["dumpsys", "window"]:
            return f"  mShowingDream=false mDreamingLockscreen={str(display.locked).lower()}"
        case ["dumpsys", "activity", "recents"]:
            return _recents(display)
        case ["cmd", "package", "query-activities", "--components", "-a", _, "-c", "android.intent.category.LAUNCHER"]:
            return "\n".join(f"{package}/.Main" for package in display.packages)
        case ["am", "start", *options]:
            return await _start(display, options)
        case ["screencap", "-p"]:
            return b"" if phone.secure else await display.screenshot("png")
        case ["input", *arguments]:
            await _input(display, arguments)
            return ""
    raise AssertionError(f"The stand-in has no command {words}")


def _recents(display):
    kind = "home" if display.package == LAUNCHER else "standard"
    return (
        "ACTIVITY MANAGER RECENT TASKS (dumpsys activity recents)\n  Recent tasks:\n"
        f"  * Recent #0: Task{{4a57d49 #14 type={kind} A=10252:{display.package}}}\n"
        f"    intent={{act=android.intent.action.MAIN flg=0x10200000 cmp={display.package}/.Main}}\n"
    )


async def _start(display, options):
    def value(option):
        return options[options.index(option) + 1] if option in options else ""

    if address := value("-d"):
        await display.go_to(address)
    elif (package := value("-n").partition("/")[0]) in display.packages:
        await display.launch(package, afresh=bool(int(value("-f") or "0", 16) & 0x8000))
    else:
        return f"Starting: Intent {{ }}\nError type 3\nError: Activity class {{{value('-n')}}} does not exist."
    return "Starting: Intent { }\nStatus: ok\nComplete"


async def _input(display, arguments):
    match arguments:
        case ["tap", x, y]:
            await display.tap(int(x), int(y))
        case ["swipe", x, y, to_x, to_y, milliseconds] if (x, y) == (to_x, to_y):
            await display.tap(int(x), int(y), int(milliseconds))
        case ["swipe", *path, milliseconds]:
            x, y, to_x, to_y = map(int, path)
            await display.swipe((x, y), (to_x, to_y), flings=int(milliseconds) < 500)
        case ["draganddrop", x, y, to_x, to_y, _]:
            await display.drag((int(x), int(y)), (int(to_x), int(to_y)))
        case ["motionevent", "DOWN" | "MOVE" | "UP", x, y] if x.isdigit() and y.isdigit():
            pass
        case ["keyevent", code]:
            await display.press(int(code))
        case ["keycombination", "113", code]:
            await display.press(int(code), 0x1000)
        case ["text", text] if text.isascii():
            await display.insert(text.replace("%s", " "))
        case _:
            raise AssertionError(f"The stand-in has no input {arguments}")
