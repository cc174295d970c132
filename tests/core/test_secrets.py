import base64
import html
import json
import unicodedata
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longtap.core.listing import quoted
from longtap.core.secrets import Secrets, without_marks

ECHOES = [
    str,
    quote,
    quote_plus,
    lambda text: quote(quote(text, safe="")),
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1].replace("/", "\\/").replace("<", "\\u003C"),
    lambda text: json.dumps(json.dumps(text))[3:-3],
    html.escape,
    lambda text: html.escape(text, quote=False),
    lambda text: html.escape(html.escape(text)),
    lambda text: html.escape(text).encode("ascii", "xmlcharrefreplace").decode().replace("&#x27;", "&#039;"),
    lambda text: unicodedata.normalize("NFD", text),
    lambda text: base64.b64encode(text.encode()).decode().rstrip("="),
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("ab9 \"'&<>/\\%+#?é你😀~", max_size=12))
def test_every_echo_of_a_secret_is_hidden(middle):
    secrets = Secrets({"PW": (value := f"Tr0{middle}x")})
    assert [secrets.hide(f"[{echo(value)}]") for echo in ECHOES] == ["[{PW}]"] * len(ECHOES)


@pytest.mark.parametrize("text", ["Portugal & co", "portugal & co", "PORTUGAL & CO", "Portugal+%26+co", "{PW}"])
def test_data_that_resembles_a_secret_comes_back_as_it_was(text):
    secrets = Secrets({"PW": "Portugal & co"})
    sealed = secrets.seal({"rows": [text]})
    assert (without_marks(sealed), secrets.unseal(sealed)) == ({"rows": ["{PW}"]}, {"rows": [text]})


def test_a_secret_that_is_cut_short_or_reformatted_stays_hidden():
    secrets = Secrets({"CARD": "4111222233334444"})
    assert "4111" not in secrets.hide(quoted("Card 4111222233334444", 15))
    secrets.note_typed("4111222233334444", "4111 2222 3333 4444")
    assert secrets.hide("holds 4111 2222 3333 4444") == "holds {CARD}"
