"""Contacts: a long list of look-alike names, to search, add to, edit and delete from."""

import unicodedata
from itertools import product
from random import Random
from typing import TYPE_CHECKING

from msgspec import Struct

from longtap.sandbox.app import App, Page, Request
from longtap.sandbox.editing import Editor
from longtap.sandbox.forms import Field

if TYPE_CHECKING:
    from longtap.sandbox.state import PhoneState


class Contact(Struct, frozen=True):
    id: int
    name: str
    phone: str = ""
    email: str = ""
    company: str = ""
    notes: str = ""


PHONE_NUMBER = r"[+( ]*(\d[ ()./-]*){3,}(x\d+)?"
FIELDS = (
    Field("name", "Name", "person", required=True),
    Field("phone", "Phone", "phone", "tel", pattern=PHONE_NUMBER, example="+1 202 555 0100"),
    Field("email", "Email", "mail", "email", pattern=r"[^@\s]+@[^@\s]+\.[^@\s]+", example="name@example.com"),
    Field("company", "Company", "building"),
    Field("notes", "Notes", "note", "multiline", limit=2000),
)

# Every combination of two pairs is on the phone together, so each name has three that are easy to take for it.
_GIVEN_NAMES = (
    ("Ana", "Anna"), ("Bruno", "Bruna"), ("Carl", "Carla"), ("Daniel", "Daniela"), ("Elena", "Helena"),
    ("Eric", "Erik"), ("Farid", "Farida"), ("Gabriel", "Gabriele"), ("Isabel", "Isabelle"), ("Jon", "John"),
    ("Kara", "Karla"), ("Luis", "Luís"), ("Maria", "Mario"), ("Nadia", "Nadya"), ("Omar", "Umar"),
    ("Priya", "Riya"), ("Sara", "Sarah"), ("Tom", "Tomas"), ("Victor", "Viktor"), ("Yuki", "Yuko"),
)  # fmt: skip
_FAMILY_NAMES = (
    ("Andersen", "Anderson"), ("Berg", "Bergman"), ("Chen", "Cheng"), ("Clark", "Clarke"), ("Diaz", "Dias"),
    ("Fischer", "Fisher"), ("Hassan", "Hasan"), ("Ito", "Sato"), ("Khan", "Kahn"), ("Lee", "Leeds"),
    ("Martin", "Martins"), ("Meyer", "Meier"), ("Novak", "Nowak"), ("Okafor", "Okoro"), ("Park", "Parker"),
    ("Reid", "Reed"), ("Rossi", "Rosso"), ("Silva", "Silva Costa"),
)  # fmt: skip
_COMPANIES = ("", "", "Example Bakery", "Example Labs", "Example Travel")
_LOOK_ALIKE_GROUPS = 15


def _populate(state: PhoneState, random: Random) -> None:
    given, family = (random.sample(pairs, _LOOK_ALIKE_GROUPS) for pairs in (_GIVEN_NAMES, _FAMILY_NAMES))
    names = [" ".join(parts) for pairs in zip(given, family, strict=True) for parts in product(*pairs)]
    # 555-0100 to 555-0199 are set aside for fiction.
    for name, line in zip(names, random.sample(range(100, 200), len(names)), strict=True):
        email = f"{_plain(name).split()[0]}{line}@example.com"
        state.contacts.append(Contact(state.new_id(), name, f"+1 202 555 0{line}", email, random.choice(_COMPANIES)))


def _plain(name: str) -> str:
    """Without case or accents, so that Élodie sorts under E."""
    return "".join(char for char in unicodedata.normalize("NFD", name.casefold()) if not unicodedata.combining(char))


app = App("Contacts", icon="person", hue=260, populate=_populate)
Editor(app, Contact, FIELDS, lambda state: state.contacts).install()


@app.route("GET", "")
def _list(request: Request) -> Page:
    ordered = sorted((_plain(contact.name), contact.id, contact) for contact in request.state.contacts)
    return Page("contacts/list.html", contacts=[(name[:1].upper(), contact) for name, _, contact in ordered])
