"""The screens that most apps share: one record, the form that adds or edits it, and deleting it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from longtap.sandbox.app import App, Done, Page, Record, Request, find
from longtap.sandbox.forms import Field, read_form

if TYPE_CHECKING:
    from longtap.sandbox.state import PhoneState


class Editor[R: Record]:
    """`listed_at` gives the query of the screen that lists a record. No two records share a value of `unique`."""

    def __init__(
        self,
        app: App,
        kind: Callable[..., R],
        fields: tuple[Field, ...],
        records: Callable[[PhoneState], list[R]],
        *,
        listed_at: Callable[[R], str] = lambda _: "",
        unique: str | None = None,
    ) -> None:
        self._app, self._kind, self._fields, self._records = app, kind, fields, records
        self._listed_at, self._unique = listed_at, unique
        self._noun = kind.__name__

    def install(self) -> None:
        self._app.route("GET", "<id>")(self._view)
        self._app.route("POST", "<id>/delete")(self._delete)
        for pattern in ("new", "<id>/edit"):
            self._app.route("GET", pattern)(self._start)
            self._app.route("POST", pattern)(self._save)

    def _view(self, request: Request, record_id: int) -> Page:
        record = find(self._records(request.state), record_id)
        up = self._app.path + self._listed_at(record)
        return Page(f"{self._app.name.lower()}/view.html", record=record, fields=self._fields, up=up)

    def _start(self, request: Request, record_id: int | None = None) -> Page:
        if record_id is None:
            return self._form(None, read_form(self._fields, request.form)[0], {})
        record = find(self._records(request.state), record_id)
        return self._form(record, {field.name: getattr(record, field.name) for field in self._fields}, {})

    def _save(self, request: Request, record_id: int | None = None) -> Page | Done:
        records = self._records(request.state)
        old = None if record_id is None else find(records, record_id)
        values, errors = read_form(self._fields, request.form)
        if (name := self._unique) and any(getattr(other, name) == values[name] for other in records if other != old):
            errors[name] = f"Another {self._noun.lower()} has this {name}"
        if errors:
            return self._form(old, values, errors)
        record = self._kind(old.id if old else request.state.new_id(), **values)
        if old:
            records[records.index(old)] = record
        else:
            records.append(record)
        return Done(f"{self._app.path}{record.id}", f"{self._noun} saved")

    def _delete(self, request: Request, record_id: int) -> Done:
        records = self._records(request.state)
        records.remove(record := find(records, record_id))
        return Done(self._app.path + self._listed_at(record), f"{self._noun} deleted")

    def _form(self, record: R | None, values: Mapping[str, str], errors: Mapping[str, str]) -> Page:
        title = f"{'Edit' if record else 'New'} {self._noun.lower()}"
        up = f"{self._app.path}{record.id if record else ''}"
        return Page("form.html", title=title, up=up, fields=self._fields, values=values, errors=errors)
