"""The phone's end of adb's wire protocol, as adb's protocol.txt and SYNC.TXT define it."""

import asyncio
import itertools
import os
import stat
import struct
from contextlib import suppress

HEADER = struct.Struct("<4sIIIII")
VERSION = 0x01000001
"""From this version on, only the handshake carries checksums."""
LARGEST_PAYLOAD = 256 * 1024
AUTH_TOKEN = 1
BANNER = b"device::ro.product.name=stand_in;ro.product.model=Stand-in;ro.product.device=stand_in;features=cmd"


class Stream(asyncio.StreamReader):
    """One opened service. Reading gives what the host wrote."""

    def __init__(self, transport, ours, theirs):
        super().__init__()
        self.transport, self.ids = transport, (ours, theirs)
        self.acknowledged = asyncio.Event()

    async def write(self, data):
        for start in range(0, len(data), LARGEST_PAYLOAD):
            self.acknowledged.clear()
            self.transport.send(b"WRTE", *self.ids, data[start : start + LARGEST_PAYLOAD])
            await self.acknowledged.wait()


class Transport:
    """One connection from an adb server. `phone.service(name)` gives the coroutine function that serves a stream."""

    def __init__(self, phone, reader, writer):
        self.phone, self.reader, self.writer = phone, reader, writer
        self.streams = {}
        self.tasks = {}
        self.numbers = itertools.count(1)

    def send(self, command, first, second, payload=b""):
        checksum = sum(payload) if command in (b"CNXN", b"AUTH") else 0
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        if not self.writer.is_closing():
            self.writer.write(HEADER.pack(command, first, second, len(payload), checksum, magic) + payload)

    async def serve(self):
        try:
            with suppress(asyncio.IncompleteReadError, ConnectionError):
                while True:
                    command, first, second, length, _, _ = HEADER.unpack(await self.reader.readexactly(HEADER.size))
                    self.receive(command, first, second, await self.reader.readexactly(length))
        finally:
            self.writer.close()
            for task in self.tasks.values():
                task.cancel()

    def receive(self, command, first, second, payload):
        stream = self.streams.get(second)
        match command:
            case b"CNXN" if self.phone.authorized:
                self.send(b"CNXN", VERSION, LARGEST_PAYLOAD, BANNER)
            # No signature is accepted, so the host ends by offering its key, which nobody confirms.
            case b"CNXN" | b"AUTH" if first != 3:
                self.send(b"AUTH", AUTH_TOKEN, 0, os.urandom(20))
            case b"OPEN":
                self.open(first, payload.rstrip(b"\0").decode())
            case b"WRTE" if stream:
                stream.feed_data(payload)
                self.send(b"OKAY", *stream.ids)
            case b"OKAY" if stream:
                stream.acknowledged.set()
            case b"CLSE" if stream:
                self.tasks[second].cancel()

    def open(self, theirs, name):
        if (service := self.phone.service(name)) is None:
            self.send(b"CLSE", 0, theirs)
            return
        ours = next(self.numbers)
        stream = self.streams[ours] = Stream(self, ours, theirs)
        self.send(b"OKAY", ours, theirs)
        self.tasks[ours] = asyncio.create_task(service(stream))
        self.tasks[ours].add_done_callback(lambda task: self.finish(stream, task))

    def finish(self, stream, task):
        del self.streams[stream.ids[0]], self.tasks[stream.ids[0]]
        self.send(b"CLSE", *stream.ids)
        if not task.cancelled() and task.exception():
            self.phone.faults.append(task.exception())


async def serve_files(files, stream):
    """The `sync:` service, on a dict from paths to contents."""
    while True:
        kind, length = struct.unpack("<4sI", await stream.readexactly(8))
        path = (await stream.readexactly(length)).decode()
        if kind == b"STAT":
            found = (stat.S_IFREG | 0o644, len(files[path]), 1) if path in files else (0, 0, 0)
            await stream.write(b"STAT" + struct.pack("<III", *found))
        elif kind == b"SEND":
            files[path.rpartition(",")[0]] = b"".join([chunk async for chunk in _chunks(stream)])
            await stream.write(b"OKAY" + bytes(4))
        else:
            return


async def _chunks(stream):
    while (header := struct.unpack("<4sI", await stream.readexactly(8)))[0] == b"DATA":
        yield await stream.readexactly(header[1])
