"""The kinds of device. A line here gives a kind to the command line, `import longtap`, the MCP server and resume."""

from longtap.api.devices.android import Android as Android
from longtap.api.devices.sandbox import Sandbox as Sandbox
from longtap.api.devices.web import Web as Web
