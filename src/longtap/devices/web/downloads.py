"""Saving what the browser downloads."""

import asyncio
import re
from itertools import count
from pathlib import Path

from playwright.async_api import Download, Error

from longtap.core.errors import SentError
from longtap.devices.web.world import cause_of

LIMIT = 600.0
"""Seconds that an action waits for its downloads."""
LONGEST_STEM = 60
"""Characters, so that the name fits any file system in any script."""


class Downloads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._saving: list[asyncio.Task[Path]] = []

    def __len__(self) -> int:
        """How many have begun since the last `collect`."""
        return len(self._saving)

    def save(self, download: Download) -> None:
        self._saving.append(asyncio.create_task(self._save(download)))

    async def collect(self) -> tuple[str, ...]:
        """Wait for the downloads that have not been reported yet, and give their paths."""
        saving, self._saving = self._saving, []
        results = await asyncio.gather(*saving, return_exceptions=True)
        if failure := next((result for result in results if isinstance(result, BaseException)), None):
            raise failure
        return tuple(map(str, results))

    async def finish(self) -> None:
        """Wait for the downloads that nobody will be told of."""
        await asyncio.gather(*self._saving, return_exceptions=True)

    async def _save(self, download: Download) -> Path:
        failed = f'The download of "{download.suggested_filename}" failed'
        try:
            path = self._reserve(download.suggested_filename)
        except OSError as error:
            raise SentError(f"{failed}: {error}") from error
        try:
            await asyncio.wait_for(download.save_as(path), LIMIT)
        except (Error, TimeoutError) as error:
            path.unlink(missing_ok=True)
            raise SentError(f"{failed}: {cause_of(error) if isinstance(error, Error) else 'too slow'}") from error
        path.chmod(0o600)
        return path

    def _reserve(self, suggested: str) -> Path:
        """Create an empty file under a name that is safe and that no other file has."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        name = Path(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", suggested).strip(". ") or "download")
        for copy in count(1):
            path = self._folder / f"{name.stem[:LONGEST_STEM]}{f' ({copy})' if copy > 1 else ''}{name.suffix[:12]}"
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                continue
            break
        return path
