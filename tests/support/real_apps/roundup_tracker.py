"""The Roundup issue tracker with its classic template."""

import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from .hosting import PASSWORD, USERNAME, built_once, copy_of, run, server_process

# With mail_debug set, mail goes to that file and is never sent.
SETTINGS = "tracker_web=http://127.0.0.1/,mail_domain=example.org,mail_host=127.0.0.1,mail_debug=mail.log"


@dataclass
class Roundup:
    """An issue is a dict of title, priority (such as "bug"), status (such as "unread") and notes (a list of texts)."""

    url: str
    folder: Path
    username: str = USERNAME
    password: str = PASSWORD

    def seed(self, issues):
        """Only `title` is required, and notes are not seeded."""
        with self._database() as database:
            for issue in issues:
                database.issue.create(**{"priority": "bug", **issue})
            database.commit()

    def issues(self):
        """Oldest first, without the retired ones."""
        with self._database() as database:
            return [
                {
                    "title": issue.title,
                    "priority": database.priority.get(issue.priority, "name"),
                    "status": database.status.get(issue.status, "name"),
                    "notes": [database.msg.get(message, "content") for message in issue.messages],
                }
                for issue in map(database.issue.getnode, sorted(database.issue.list(), key=int))
            ]

    def _database(self):
        from roundup import instance

        return closing(instance.open(str(self.folder)).open(self.username))


def _install(folder):
    admin = (sys.executable, "-m", "roundup.scripts.roundup_admin", "-i", folder)
    run(*admin, "install", "classic", "sqlite", SETTINGS)
    run(*admin, "initialise", PASSWORD)


@contextmanager
def roundup():
    template = built_once("roundup", _install, depends_on=version("roundup") + PASSWORD + SETTINGS)
    server = (sys.executable, "-m", f"{__package__}.roundup_server")
    with copy_of(template) as folder, server_process(*server, folder) as address:
        yield Roundup(f"{address}/", folder)
