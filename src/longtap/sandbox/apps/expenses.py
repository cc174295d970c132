"""Expenses: a long list with no search, and a bin on every row."""

from datetime import timedelta
from decimal import Decimal
from random import Random
from typing import TYPE_CHECKING

from msgspec import Struct

from longtap.sandbox.app import TODAY, App, Page, Request
from longtap.sandbox.editing import Editor
from longtap.sandbox.forms import Field

if TYPE_CHECKING:
    from longtap.sandbox.state import PhoneState


class Expense(Struct, frozen=True):
    id: int
    name: str
    amount: str
    category: str
    date: str = TODAY.isoformat()
    note: str = ""


_SPENDING = {
    "Food": ("Groceries", "Team lunch", "Coffee beans", "Bakery", "Pizza night"),
    "Transport": ("Bus pass", "Train ticket", "Taxi", "Parking", "Bike repair"),
    "Housing": ("Electricity", "Internet", "Plumber", "Curtains", "Water bill"),
    "Health": ("Dentist", "Pharmacy", "Gym", "Eye test", "Yoga class"),
    "Leisure": ("Cinema", "Concert", "Museum", "Board game", "Theatre"),
    "Clothes": ("Raincoat", "Running shoes", "Wool socks", "Tailor", "Dry cleaning"),
}
_ICONS = dict(zip(_SPENDING, ("cutlery", "bus", "house", "heart", "ticket", "shirt"), strict=True))
_ENDINGS = ("deposit", "extra", "for Sam", "(shared)", "2")
_NOTES = ("", "Paid by card", "Paid in cash", "Keep the receipt", "To be repaid")

FIELDS = (
    Field("name", "Name", "title", required=True),
    Field(
        "amount",
        "Amount",
        "wallet",
        "decimal",
        required=True,
        pattern=r"\$?[0-9]{1,7}(\.[0-9]{1,2})?",
        example="12.50",
        tidy=lambda amount: f"{Decimal(amount.removeprefix('$')):.2f}",
    ),
    Field("category", "Category", "tag", "picker", required=True, options=(*_SPENDING, "Other")),
    Field("date", "Date", "calendar", "date", required=True, default=TODAY.isoformat()),
    Field("note", "Note", "note", limit=200),
)


def _populate(state: PhoneState, random: Random) -> None:
    for category, names in _SPENDING.items():
        for name in names:
            for full_name in (name, f"{name} {random.choice(_ENDINGS)}"):
                amount, day = random.randrange(250, 18_000) / 100, TODAY - timedelta(random.randint(1, 40))
                state.expenses.append(
                    Expense(state.new_id(), full_name, f"{amount:.2f}", category, str(day), random.choice(_NOTES))
                )


app = App("Expenses", icon="wallet", hue=165, populate=_populate)
Editor(app, Expense, FIELDS, lambda state: state.expenses).install()


@app.route("GET", "")
def _list(request: Request) -> Page:
    expenses = sorted(request.state.expenses, key=lambda expense: (expense.date, expense.id), reverse=True)
    total = sum(Decimal(expense.amount) for expense in expenses)
    return Page("expenses/list.html", expenses=expenses, total=f"${total:,.2f}", icons=_ICONS)
