"""Django's admin site over contacts, companies and users."""

import sqlite3
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from .hosting import PASSWORD, USERNAME, built_once, copy_of, run, server_process

SITE = (sys.executable, "-m", f"{__package__}.django_site")
BLANK_CONTACT = {"phone": "", "email": "", "kind": "friend", "favourite": False, "birthday": None, "notes": ""}


@dataclass
class DjangoAdmin:
    """A contact is a dict of name, phone, email, kind, favourite, birthday (ISO), company (its name) and notes."""

    url: str
    database: Path
    username: str = USERNAME
    password: str = PASSWORD

    def seed(self, contacts):
        """Only `name` is required. Companies are created as they are named."""
        for contact in contacts:
            if company := contact.get("company"):
                self.seed_companies([company])
            self.query(
                "INSERT INTO contacts_contact (name, phone, email, kind, favourite, birthday, notes, company_id)"
                " VALUES (:name, :phone, :email, :kind, :favourite, :birthday, :notes,"
                " (SELECT id FROM contacts_company WHERE name = :company))",
                {**BLANK_CONTACT, **contact, "company": company},
            )

    def seed_companies(self, names):
        for name in names:
            self.query("INSERT OR IGNORE INTO contacts_company (name) VALUES (?)", [name])

    def contacts(self):
        """Oldest first."""
        rows = self.query(
            "SELECT contact.name, phone, email, kind, favourite, birthday, company.name AS company, notes"
            " FROM contacts_contact contact LEFT JOIN contacts_company company ON company.id = company_id"
            " ORDER BY contact.id"
        )
        return [{**row, "favourite": bool(row["favourite"])} for row in rows]

    def users(self):
        return self.query("SELECT username, email, first_name, last_name, is_staff FROM auth_user ORDER BY id")

    def query(self, sql, parameters=()):
        with closing(sqlite3.connect(self.database, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA synchronous = OFF")
            return [dict(row) for row in connection.execute(sql, parameters)]


@contextmanager
def django_admin():
    sources = "".join(path.read_text() for path in sorted(Path(__file__).with_name("django_site").glob("*.py")))
    template = built_once(
        "django", lambda folder: run(*SITE, "create", folder), depends_on=version("django") + PASSWORD + sources
    )
    with copy_of(template) as folder, server_process(*SITE, "serve", folder) as address:
        yield DjangoAdmin(f"{address}/admin/", folder / "db.sqlite3")
