"""The guards on the stand-in phone."""

import pytest

import longtap
from longtap.journal.home import holding_device

STYLE = "<style>body { padding-top: 30px } a, input { display: block; padding: 12px }</style>"


def test_a_secret_stays_in_its_app_and_a_phone_has_one_driver(site, plug_in):
    site.pages["/"] = f'{STYLE}<a href="/bank/">Bank</a><a href="/chat/">Chat</a>'
    site.pages["/bank/"] = site.pages["/chat/"] = f"{STYLE}<input placeholder=Code>"
    phone = plug_in(f"{site.url}/", {name: f"{site.url}/{name.lower()}/" for name in ("Bank", "Chat")})
    program = longtap.parse('open "Bank"\ntype "{PIN}" into "Code"\nopen "Chat"\ntype "{PIN}" into "Code"')
    options = {"device": longtap.Android(phone.serial), "secrets": {"PIN": "480713"}}

    with holding_device(f"the phone {phone.serial}"), pytest.raises(longtap.InputError, match="Another process"):
        longtap.run(program, **options)
    refused = longtap.run(program, **options, settings=longtap.Settings(patience=20))
    assert "line 4" in refused.reason and "was not given for" in refused.reason
    assert phone.run(phone.display.page.input_value("input")) == ""
    assert longtap.resume(secrets={"PIN@Bank": "480713", "PIN@Chat": "480713"}).status == "done"
    assert phone.run(phone.display.page.input_value("input")) == "480713"
